/*
 * The events that have an Errata field in Intel's perfmon lists (github.com/intel/perfmon,
 * BSD-3-Clause, Copyright Intel Corporation), as of August 2026 for Crestmont cores and as Linux
 * 6.1 carries them for the others.
 */
#include "intel_models.h"
#include "rules.h"

#define CRESTMONT_BRANCHES                                                                         \
    CODE(0x7ec4), CODE(0x80c4), CODE(0xbfc4), CODE(0xc0c4), CODE(0xebc4), CODE(0xfbc4)

static const struct {
    const uint32_t *models;
    const char *errata;
    const uint32_t *codes;
    const char *core; /* on a hybrid CPU */
} listed[] = {
    {LIST(HASWELL), "HSD11, HSD140", LIST(CODE(0x00c0)), NULL},
    {LIST(HASWELL), "HSD140", LIST(CODE(0x01c0)), NULL},
    {LIST(HASWELL), "HSD140, HSD143", LIST(CODE(0x0100)), NULL},
    {LIST(HASWELL), "HSD135", LIST(CODE(0x0279), CODE(0x019c), CODE(0x01a2)), NULL},
    {LIST(HASWELL), "HSD30, HSM31, HSD144", LIST(CODE(0x01b1)), NULL},
    {LIST(HASWELL), "HSD30, HSM31", LIST(CODE(0x02b1)), NULL},
    {LIST(HASWELL), "HSD25", LIST(CODE(0x14bc), CODE(0x18bc), CODE(0x24bc), CODE(0x28bc)), NULL},
    {LIST(HASWELL), "HSD25, HSM26, HSD29, HSM30", LIST(CODE(0x01d2), CODE(0x02d2), CODE(0x04d2)),
     NULL},
    {LIST(HASWELL), "HSD29, HSM30",
     LIST(CODE(0x11d0), CODE(0x12d0), CODE(0x41d0), CODE(0x42d0), CODE(0x81d0), CODE(0x82d0),
          CODE(0x01d1), CODE(0x10d1), CODE(0x04d3)),
     NULL},
    {LIST(HASWELL), "HSD56, HSM57", LIST(CODE(0x08c1), CODE(0x10c1)), NULL},
    {LIST(HASWELL), "HSD61, HSD62, HSM63", LIST(CODE(0x0260), CODE(0x0460), CODE(0x0860)), NULL},
    {LIST(HASWELL), "HSD65", LIST(CODE(0x40c8), CODE(0x40c9)), NULL},
    {LIST(HASWELL), "HSD25, HSM26, HSD29, HSM30, HSD74",
     LIST(CODE(0x04d1), CODE(0x20d1), CODE(0x08d2)), NULL},
    {LIST(HASWELL), "HSD25, HSD29, HSM30, HSD74", LIST(CODE(0x01d3)), NULL},
    {LIST(HASWELL), "HSD25, HSM26, HSD76", LIST(CODE(0x01cd)), NULL},
    {LIST(HASWELL), "HSD29, HSM30, HSD76", LIST(CODE(0x21d0), CODE(0x02d1)), NULL},
    {LIST(HASWELL), "HSD61, HSD62, HSM63, HSD78, HSM80", LIST(CODE(0x0160)), NULL},
    {LIST(HASWELL), "HSM63, HSD78, HSM80", LIST(CODE(0x01a3)), NULL},
    {LIST(HASWELL), "HSD78, HSM80",
     LIST(CODE(0x2124), CODE(0x2724), CODE(0x3f24), CODE(0xc124), CODE(0xe124), CODE(0xe724),
          CODE(0xff24), CODE(0x01b0)),
     NULL},
    {LIST(HASWELL), "HSM30", LIST(CODE(0x08d1), CODE(0x40d1), CODE(0x10d3), CODE(0x20d3)), NULL},
    {LIST(HASWELL), "HSM63, HSM80", LIST(CODE(0x05a3)), NULL},
    {LIST(BROADWELL), "BDM100, BDE70", LIST(CODE(0x01d3), CODE(0x20d1)), NULL},
    {LIST(BROADWELL), "BDE70", LIST(CODE(0x04d3), CODE(0x10d3), CODE(0x20d3)), NULL},
    {LIST(BROADWELL), "BDM100",
     LIST(CODE(0x04d1), CODE(0x01d2), CODE(0x02d2), CODE(0x04d2), CODE(0x08d2)), NULL},
    {LIST(BROADWELL), "BDM35, BDM100", LIST(CODE(0x01cd)), NULL},
    {LIST(BROADWELL), "BDM11, BDM55", LIST(CODE(0x01c0)), NULL},
    {LIST(BROADWELL), "BDM30", LIST(CODE(0x08c1), CODE(0x10c1)), NULL},
    {LIST(BROADWELL), "BDM35", LIST(CODE(0x21d0), CODE(0x02d1)), NULL},
    {LIST(BROADWELL), "BDM61", LIST(CODE(0x00c0)), NULL},
    {LIST(BROADWELL), "BDM69",
     LIST(CODE(0x0108), CODE(0x0208), CODE(0x0408), CODE(0x0808), CODE(0x0e08), CODE(0x1008),
          CODE(0x0149), CODE(0x0249), CODE(0x0449), CODE(0x0849), CODE(0x0e49), CODE(0x1049),
          CODE(0x0185), CODE(0x0285), CODE(0x0485), CODE(0x0885), CODE(0x0e85), CODE(0x1085)),
     NULL},
    {LIST(BROADWELL), "BDM69, BDM98",
     LIST(CODE(0x11bc), CODE(0x12bc), CODE(0x14bc), CODE(0x18bc), CODE(0x21bc), CODE(0x22bc),
          CODE(0x24bc)),
     NULL},
    {LIST(BROADWELL), "BDM76", LIST(CODE(0x0160), CODE(0x0260), CODE(0x0460), CODE(0x0860)), NULL},
    {LIST(BROADWELL), "BDW98", LIST(CODE(0x04c4), CODE(0x40c4)), NULL},
    {LIST(SKYLAKE), "SKL057", LIST(CODE(0x412e), CODE(0x4f2e)), NULL},
    {LIST(SKYLAKE), "SKL089", LIST(CODE(0x02c3)), NULL},
    {LIST(SKYLAKE), "SKL091",
     LIST(CODE(0x00c4), CODE(0x01c4), CODE(0x02c4), CODE(0x04c4), CODE(0x08c4), CODE(0x10c4),
          CODE(0x20c4), CODE(0x40c4)),
     NULL},
    {LIST(SKYLAKE), "SKL044, SKL091", LIST(CODE(0x00c0), CODE(0x01c0), CODE(0x02c0)), NULL},
    {LIST(ALDER_LAKE), "ADL038", LIST(CODE(0x0820)), "cpu_core"},
    {LIST(METEOR_LAKE), "MTL012, MTL013", LIST(CODE(0x00c4), CODE(0xf9c4)), "cpu_atom"},
    {LIST(METEOR_LAKE), "MTL013", LIST(CRESTMONT_BRANCHES), "cpu_atom"},
    {LIST(ARROW_LAKE_H), "ARL010, ARL011", LIST(CODE(0x00c4), CODE(0xf9c4)), "cpu_lowpower"},
    {LIST(ARROW_LAKE_H), "ARL011", LIST(CRESTMONT_BRANCHES), "cpu_lowpower"},
    {LIST(SIERRA_FOREST), "SRF6, SRF7", LIST(CODE(0x00c4), CODE(0xf9c4)), NULL},
    {LIST(SIERRA_FOREST), "SRF7", LIST(CRESTMONT_BRANCHES), NULL},
};

bool intel_lists_errata(const struct inquiry *inquiry, struct verdict *verdict)
{
    for (size_t i = 0; i < ARRAY_LENGTH(listed); i++) {
        if (list_has(listed[i].models, inquiry->facts->cpu.model) &&
            codes_match(listed[i].codes, inquiry->config) &&
            (!listed[i].core || strcmp(listed[i].core, inquiry->core) == 0)) {
            quote_code(inquiry, &verdict->draft);
            draft_quote(&verdict->draft, "listed with %s", listed[i].errata);
            return true;
        }
    }
    return false;
}

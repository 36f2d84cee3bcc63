#include "models.h"

enum {
    MODELS_A_TABLE = 8,
    SKYLAKE_SERVER = 85,
    FIRST_CASCADE_LAKE_STEPPING = 5
};

/* Family 6. Each list ends at a 0. */
static const struct {
    const char *table;
    unsigned char models[MODELS_A_TABLE];
} intel_tables[] = {
    {"core", {15, 23, 29}},
    {"atom", {28, 38, 39, 53, 54}},
    {"slm", {55, 76, 77}},
    {"glm", {92, 95}},
    {"knl", {87}},
    {"knm", {133}},
    {"nhm", {26, 30, 31}},
    {"nhm_ex", {46}},
    {"wsm", {37}},
    {"wsm_dp", {44, 47}},
    {"snb", {42}},
    {"snb_ep", {45}},
    {"ivb", {58}},
    {"ivb_ep", {62}},
    {"hsw", {60, 69, 70}},
    {"hsw_ep", {63}},
    {"bdw", {61, 71}},
    {"bdw_ep", {79, 86}},
    {"skl", {78, 94, 142, 158, 165, 166}},
    {"icl", {108, 125, 126, 140, 141, 157, 167}},
    {"icx", {106}},
    {"spr", {143}},
};

static const char *intel_table(const struct cpu_facts *cpu)
{
    if (cpu->model == SKYLAKE_SERVER && cpu->stepping != HOST_UNKNOWN)
        return cpu->stepping < FIRST_CASCADE_LAKE_STEPPING ? "skx" : "clx";
    for (size_t i = 0; i < ARRAY_LENGTH(intel_tables); i++)
        for (const unsigned char *model = intel_tables[i].models; *model; model++)
            if (*model == cpu->model)
                return intel_tables[i].table;
    return NULL;
}

static const char *zen_table(long family, long model)
{
    if (family == 0x17)
        return model < 0x30 ? "amd64_fam17h_zen1" : "amd64_fam17h_zen2";
    if (family == 0x19 && (model < 0x10 || (model >= 0x20 && model < 0x60)))
        return "amd64_fam19h_zen3";
    return family == 0x19 && model == 0x11 ? "amd64_fam19h_zen4" : NULL;
}

const char *models_table(const struct cpu_facts *cpu)
{
    if (cpu->vendor == VENDOR_INTEL && cpu->family == 6)
        return intel_table(cpu);
    if (cpu->vendor == VENDOR_AMD && cpu->model != HOST_UNKNOWN)
        return zen_table(cpu->family, cpu->model);
    return NULL;
}

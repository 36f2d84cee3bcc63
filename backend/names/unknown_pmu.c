#include "unknown.h"

#include "files.h"
#include "generic.h"
#include "host_facts.h"
#include "nearest.h"
#include "pmus.h"
#include "sysfs.h"
#include "tables.h"
#include "tracepoint.h"

#include <errno.h>

enum {
    DESCRIBED_KINDS_LIMIT = 3
};

static int refuse_foreign_table(struct request *request, const struct host_tables *tables,
                                const struct table *table, const char *rest)
{
    const char *fix = BROWSE;
    for (size_t i = 0; i < tables->names.count; i++)
        if (libpfm_has_event(request, libpfm_table(tables->names.items[i]), head_of(request, rest)))
            fix = say(request, "this host has an event of that name, so drop the prefix: %s", rest);
    REFUSE(request, .cause = "unknown-pmu",
           .why = say(request, "%s is libpfm4's table for %s, which this host does not have.",
                      table->name, table->description),
           .evidence = tables_evidence(request, tables), .fix = fix,
           .source = "libpfm4, pfm_get_pmu_info");
    tables_report_missing(request, tables, CERTAINTY_LIKELY);
    return -EINVAL;
}

/* Kinds of unit that do the same job under different names on different CPUs. */
static const char *const counterparts[] = {
    "uncore_imc uncore_mbox uncore_imc_free_running amd_umc amd_df",
    "uncore_cha uncore_cbox amd_l3",
    "uncore_upi uncore_qpi uncore_rbox",
    "uncore_ha uncore_bbox uncore_m2m",
    "uncore_pcu uncore_wbox",
    "cpu cpu_core cpu_atom",
};

static struct words counterparts_of(struct request *request, const struct words *pmus,
                                    const char *kind)
{
    struct words found = {0};
    /* A unit that does not exist, of a kind that does. */
    if (pmus_match(request, pmus, kind).count)
        words_add(request, &found, kind);
    for (size_t i = 0; i < ARRAY_LENGTH(counterparts) && !found.count; i++) {
        struct words row = words_split(request, counterparts[i], " ");
        for (size_t j = 0; j < row.count && words_find(&row, kind); j++)
            if (pmus_match(request, pmus, row.items[j]).count)
                words_add(request, &found, row.items[j]);
    }
    return found.count || !same_word(kind, "cpu") ? found : pmus_cores(request);
}

static const char *describe_kinds(struct request *request, const struct words *pmus,
                                  const struct words *kinds)
{
    struct words lines = {0};
    for (size_t i = 0; i < kinds->count && i < DESCRIBED_KINDS_LIMIT; i++) {
        struct words units = pmus_match(request, pmus, kinds->items[i]);
        if (!units.count) {
            words_add(request, &lines, say(request, "use %s", kinds->items[i]));
            continue;
        }
        const char *sum =
            units.count > 1 ? say(request, " (or %s for their sum)", kinds->items[i]) : "";
        words_add(request, &lines,
                  say(request, "use %s%s; %s", words_list(request, &units), sum,
                      sysfs_describe(request, units.items[0])));
    }
    return words_join(request, &lines, ". Or ");
}

int unknown_pmu(struct request *request, const char *pmu, const char *rest)
{
    if (request->any_target)
        return -EINVAL;
    struct host_tables tables = tables_of_host(request);
    if (libpfm_table(pmu))
        return refuse_foreign_table(request, &tables, libpfm_table(pmu), rest);

    struct words pmus = pmus_list(request);
    struct words kinds = tables_kinds(request, &tables);
    struct words firsts = pmus_first_units(request, &pmus);
    for (size_t i = 0; i < firsts.count; i++)
        words_add(request, &kinds, pmus_kind(request, firsts.items[i]));
    const char *kind = pmus_kind(request, pmu);
    struct words meant = counterparts_of(request, &pmus, kind);
    if (!meant.count)
        meant = nearest_names(request, &kinds, kind);
    const char *fix = describe_kinds(request, &pmus, &meant);
    if (generic_find(request, pmu, &(struct generic){0})) {
        fix = say(request, "%s is an event, and its modifiers follow one colon: %s:%s", pmu, pmu,
                  rest);
    } else if (!meant.count) {
        struct tracefs tracefs = tracefs_find(request);
        if (words_find(&tracefs.subsystems, pmu))
            fix = say(request, "a tracepoint has one colon: %s:%s", pmu, rest);
        else if (!pmus.count && !host_is_live(request->host) && files_is_entry_name(pmu))
            return pmus_refuse_unrecorded(request);
        else
            fix = "name one of this host's PMUs; ls /pmu/events lists those with events";
    }
    bool no_uncore = starts_with(pmu, "uncore") && !nearest_names(request, &kinds, "uncore").count;
    REFUSE(request, .cause = "unknown-pmu",
           .why = say(request, "This host has no PMU named '%s'.%s", pmu,
                      no_uncore ? " It has no uncore_* PMU at all: their driver, intel_uncore, is "
                                  "for Intel CPUs and never loads in a virtual machine."
                                : ""),
           .evidence = say(request, "its PMUs, by kind: %s", words_list(request, &kinds)),
           .fix = fix, .source = "/" HOST_PMUS);
    if (is_core_pmu_name(pmu) && lacks_core_pmu(host_facts(request->host)))
        return pmus_refuse_no_core(request);
    if (words_find(&tables.missing, pmu))
        tables_report_missing(request, &tables, CERTAINTY_CONFIRMED);
    return -EINVAL;
}

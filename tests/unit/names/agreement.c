#include "agreement.h"

#include "spec.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

static bool encodes_alike(const struct perf_event_attr *ours, const struct perf_event_attr *theirs)
{
    return ours->type == theirs->type && ours->config == theirs->config &&
           ours->config1 == theirs->config1 && ours->config2 == theirs->config2;
}

static void compare_name(const struct host *host, const char *table, const char *event,
                         const char *mask, struct agreement *agreement)
{
    SCOPED_TEXT name = {0};
    text_printf(&name, "%s::%s%s%s", table, event, mask ? ":" : "", mask ? mask : "");
    struct perf_event_attr theirs = {.size = sizeof theirs};
    pfm_perf_encode_arg_t argument = {.attr = &theirs, .size = sizeof argument};
    if (pfm_get_os_event_encoding(text_string(&name), PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT,
                                  &argument) != PFM_SUCCESS)
        return;
    agreement->names++;
    /* libpfm4 forgets the latency threshold of a load-latency mask that it chose itself. */
    if (!mask && strcmp(event, "MEM_TRANS_RETIRED") == 0)
        theirs.config1 = 3;
    /* The table's name is left out, unless one of perf's generic events would then be meant. */
    size_t skipped = strcmp(event, "BRANCHES") == 0 ? 0 : strlen(table) + strlen("::");
    struct spec *spec = NULL;
    struct findings findings = {0};
    spec_resolve(host, text_string(&name) + skipped, TARGET_PROCESS, &spec, &findings);
    bool alike = spec && encodes_alike(spec->variants->attrs, &theirs);
    bool noted = findings_find(&findings, "libpfm-encoding");
    if (alike == noted) {
        fprintf(stderr, "%s: %s\n", text_string(&name), spec ? "differs" : findings.first->why);
        agreement->wrong++;
    }
    agreement->corrected += noted;
    spec_free(spec);
    findings_free(&findings);
}

static int first_event(const char *table)
{
    for (int id = 0; id < PFM_PMU_MAX; id++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm_get_pmu_info((pfm_pmu_t)id, &pmu) == PFM_SUCCESS && strcmp(pmu.name, table) == 0)
            return pmu.first_event;
    }
    return -1;
}

struct agreement compare_with_libpfm(const struct host *host, const char *table)
{
    struct agreement agreement = {0};
    pfm_initialize();
    for (int index = first_event(table); index >= 0; index = pfm_get_event_next(index)) {
        pfm_event_info_t event = {.size = sizeof event};
        pfm_get_event_info(index, PFM_OS_NONE, &event);
        compare_name(host, table, event.name, NULL, &agreement);
        for (int i = 0; i < event.nattrs; i++) {
            pfm_event_attr_info_t mask = {.size = sizeof mask};
            pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask);
            if (mask.type == PFM_ATTR_UMASK)
                compare_name(host, table, event.name, mask.name, &agreement);
        }
    }
    return agreement;
}

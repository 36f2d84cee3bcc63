#include "resolve.h"

#include "breakpoint.h"
#include "files.h"
#include "generic.h"
#include "native.h"
#include "pmus.h"
#include "raw.h"
#include "slow.h"
#include "sysfs.h"
#include "tables.h"
#include "tracepoint.h"
#include "unknown.h"

static int resolve_generic(struct request *request, const char *name, struct event *event)
{
    return generic_resolve(request, name, NULL, event);
}

/* "ibs_op:period=1000", which is what perf's "ibs_op/period=1000/" becomes. */
static int refuse_bare_pmu(struct request *request, const char *name, struct event *event)
{
    struct words words = words_split(request, name, ":");
    if (!words.count || (words.count > 1 && !modifiers_recognise(request, words.items[1])))
        return NOT_FOUND;
    struct words pmus = pmus_list(request);
    struct words units = pmus_match(request, &pmus, words.items[0]);
    return units.count ? sysfs_resolve(request, &units, "", event) : NOT_FOUND;
}

/* In order of precedence. The cheap ones come before those that load libpfm4. */
static int (*const readers[])(struct request *, const char *, struct event *) = {
    resolve_generic,         breakpoint_resolve, raw_resolve,         tracepoint_resolve_usual,
    native_resolve_anywhere, tracepoint_resolve, sysfs_resolve_alias, refuse_bare_pmu,
};

static int resolve_bare(struct request *request, const char *name, struct event *event)
{
    for (size_t i = 0; i < ARRAY_LENGTH(readers); i++) {
        int result = readers[i](request, name, event);
        if (result != NOT_FOUND)
            return result;
    }
    slow_work_ahead();
    return unknown_event(request, name);
}

/* "cpu_atom::LLC-loads": a generic event for which the core PMU has no alias. */
static int resolve_generic_on_core(struct request *request, const struct words *units,
                                   const char *name, struct event *event)
{
    const char *head = request_copy(request, name, strcspn(name, ":,"));
    const char *terms = NULL;
    struct generic generic;
    if (!generic_find(request, head, &generic) ||
        pmus_read_alias(request, units->items[0], &head, &terms))
        return NOT_FOUND;
    struct words cores = pmus_cores(request);
    if (!words_find(&cores, units->items[0]))
        return NOT_FOUND;
    return generic_resolve(request, name, units, event);
}

static int resolve_in_pmu(struct request *request, const char *pmu, const char *rest,
                          struct event *event)
{
    if (same_word(pmu, GENERIC_PMU)) {
        int result = resolve_generic(request, rest, event);
        return result == NOT_FOUND ? unknown_event_in_table(request, GENERIC_PMU, rest) : result;
    }
    struct words pmus = pmus_list(request);
    struct words units = pmus_match(request, &pmus, pmu);
    if (units.count) {
        int result = resolve_generic_on_core(request, &units, rest, event);
        return result == NOT_FOUND ? sysfs_resolve(request, &units, rest, event) : result;
    }
    struct host_tables tables = tables_of_host(request);
    units = tables_match(request, &tables, pmu);
    if (!units.count)
        return unknown_pmu(request, pmu, rest);
    int result = native_resolve(request, &units, rest, event);
    return result == NOT_FOUND ? unknown_event_in_table(request, units.items[0], rest) : result;
}

static int refuse_target(struct request *request, const struct event *event)
{
    const char *evidence = "libpfm4 lists it as an uncore event";
    if (event->encodings) {
        const char *pmu = event->encodings->pmu;
        const char *cpus = NULL;
        files_read(request, pmus_path(request, pmu, "cpumask"), &cpus);
        evidence = say(request, "%s is an uncore PMU, with the cpumask %.80s", pmu,
                       *cpus ? cpus : "unknown");
    }
    return REFUSE(request, .cause = "needs-cpu-target",
                  .why = "This event belongs to a socket or a device, and cannot be tied to a "
                         "process, thread or cgroup.",
                  .evidence = evidence, .fix = say(request, "mkdir /pmu/system/%s", event->name),
                  .source = "Linux, perf_event_open(2): such a PMU takes only pid -1");
}

int resolve_event(struct request *request, struct event *event)
{
    const char *name = event->name;
    size_t length = strcspn(name, ":");
    int result = starts_with(name + length, "::")
                     ? resolve_in_pmu(request, request_copy(request, name, length),
                                      name + length + strlen("::"), event)
                     : resolve_bare(request, name, event);
    if (result || request->shortage)
        return result ? result : request->shortage;
    if (event_is_misplaced(request, event))
        return refuse_target(request, event);
    return event_finish(request, event);
}

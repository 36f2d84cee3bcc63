#include "spread.h"

#include "files.h"
#include "hash.h"
#include "pmus.h"

#include <errno.h>

static int refuse_mixture(struct request *request, const struct event *one,
                          const struct event *other)
{
    return REFUSE(request, .cause = "mixed-group",
                  .why = say(request,
                             "%s and %s are counted by different PMUs, which the kernel cannot "
                             "schedule as one group.",
                             one->name, other->name),
                  .fix = "make a directory for each PMU's events",
                  .source = "Linux, perf_event_open: a group has one hardware PMU");
}

static void note_core_types(struct request *request, const struct group *group)
{
    struct words types = pmus_core_types(request);
    if (group->pmus.count < types.count)
        NOTE(request, .cause = "one-core-type",
             .why = say(request,
                        "This is counted only on %s. On a task, `scaled` takes the time on other "
                        "cores for time without a counter, so prefer `count`.",
                        words_list(request, &group->pmus)),
             .evidence = say(request, "core types: %s", words_list(request, &types)),
             .fix = "keep the task on those cores with taskset, or add an event for each other "
                    "core type");
}

static size_t count_cpus(struct request *request, const char *path)
{
    const char *content = NULL;
    struct cpu_list list = {0};
    files_read(request, path, &content);
    if (cpu_list_parse(&list, content) == -ENOMEM)
        request->shortage = -ENOMEM;
    size_t count = list.count;
    cpu_list_free(&list);
    return count;
}

/* An event that samples is bound to CPUs, and x86 lists only those online as a core type's. */
static bool samples_some_cpus_only(struct request *request, const struct group *group)
{
    const struct event *event = group->events;
    while (event && !event->encodings->attr.sample_period)
        event = event->next;
    if (!event)
        return false;
    struct words types = pmus_core_types(request);
    size_t listed = 0;
    for (size_t i = 0; i < types.count; i++)
        listed += count_cpus(request, pmus_path(request, types.items[i], "cpus"));
    return listed < count_cpus(request, "sys/devices/system/cpu/present");
}

/* A task's events are inherited, so none can be added when the CPUs come. */
static void note_missed_cpus(struct request *request, const char *evidence)
{
    NOTE(request, .cause = "cpu-offline",
         .why = "On a hybrid CPU the kernel does not open this event for CPUs that are offline. If "
                "they come online, what the task does on them is not counted.",
         .evidence = evidence,
         .fix = "make the event again once they are online, or count the task's cgroup",
         .source = "x86_pmu_event_init and allocate_fake_cpuc in arch/x86/events/core.c");
}

/* The kernel opens no event on a PMU with no CPU online. Targets other than tasks wait for one. */
static int drop_offline_pmus(struct request *request, struct group *group,
                             const struct event *bound)
{
    const char *first = group->pmus.items[0];
    size_t online = 0;
    for (size_t i = 0; i < group->pmus.count; i++) {
        const char *pmu = group->pmus.items[i];
        if (*event_encoding_on(bound, pmu)->cpus) {
            group->pmus.items[i] = group->pmus.items[online];
            group->pmus.items[online++] = pmu;
        }
    }
    if (online && target_kind_is_task(request->kind)) {
        if (online < group->pmus.count)
            note_missed_cpus(request,
                             say(request, "%s has no CPU online", group->pmus.items[online]));
        else if (samples_some_cpus_only(request, group))
            note_missed_cpus(request, "some present CPUs are in no core PMU's list");
        group->pmus.count = online;
    }
    if (online)
        return 0;
    return REFUSE(request, .cause = "cpu-offline",
                  .why = say(request, "None of the CPUs of the PMU %s is online.", first),
                  .evidence = "its list of CPUs in sysfs is empty",
                  .fix = "bring one online: echo 1 > /sys/devices/system/cpu/cpuN/online",
                  .source = say(request, "/" HOST_PMUS "/%s", first));
}

int spread_group(struct request *request, struct group *group)
{
    const struct event *bound = group->events;
    while (bound && !bound->encodings->cpus)
        bound = bound->next;
    if (!bound)
        return 0;
    for (const struct encoding *encoding = bound->encodings; encoding; encoding = encoding->next)
        words_add(request, &group->pmus, encoding->pmu);

    bool uncore = bound->source == SOURCE_UNCORE;
    for (const struct event *event = group->events; event; event = event->next) {
        size_t shared = 0;
        size_t own = 0;
        const struct encoding *encoding = NULL;
        DL_COUNT(event->encodings, encoding, own);
        for (size_t i = 0; i < group->pmus.count; i++)
            if (event_encoding_on(event, group->pmus.items[i]))
                group->pmus.items[shared++] = group->pmus.items[i];
        /* Each unit would count a software member again, and a sum must not lose units. */
        if (!shared || (uncore && (event->source != SOURCE_UNCORE || shared != own ||
                                   shared != group->pmus.count)))
            return refuse_mixture(request, bound, event);
        group->pmus.count = shared;
    }
    if (!uncore)
        note_core_types(request, group);
    return drop_offline_pmus(request, group, bound);
}

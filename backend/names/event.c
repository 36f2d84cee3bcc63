#include "event.h"

#include "hash.h"
#include "memory_access.h"

#include <errno.h>

struct encoding *event_add_encoding(struct request *request, struct event *event)
{
    struct encoding *encoding = request_alloc(request, sizeof *encoding);
    if (encoding)
        DL_APPEND(event->encodings, encoding);
    return encoding;
}

int event_encode(struct request *request, struct event *event, const struct perf_event_attr *attr)
{
    struct encoding *encoding = event_add_encoding(request, event);
    if (!encoding)
        return -ENOMEM;
    encoding->attr = *attr;
    return 0;
}

const struct encoding *event_encoding_on(const struct event *event, const char *pmu)
{
    const struct encoding *encoding = event->encodings;
    while (encoding && encoding->cpus && strcmp(encoding->pmu, pmu) != 0)
        encoding = encoding->next;
    return encoding;
}

static bool is_software(const struct perf_event_attr *attr, uint64_t first, uint64_t second)
{
    return attr->type == PERF_TYPE_SOFTWARE && (attr->config == first || attr->config == second);
}

static bool has_address(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_BREAKPOINT ||
           is_software(attr, PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_ALIGNMENT_FAULTS) ||
           is_software(attr, PERF_COUNT_SW_PAGE_FAULTS_MIN, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

static bool is_kernel_only(const struct event *event)
{
    const struct perf_event_attr *attr = &event->encodings->attr;
    if (attr->type == PERF_TYPE_TRACEPOINT)
        return !event->fires_in_user_mode;
    return is_software(attr, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS) ||
           (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

/* AMD hands precise events to IBS, which takes no exclude bit. */
static bool goes_to_ibs(struct request *request, const struct event *event)
{
    const struct encoding *encoding = event->encodings;
    if (encoding->pmu && starts_with(encoding->pmu, "ibs_"))
        return true;
    return event->source == SOURCE_CORE && encoding->attr.precise_ip &&
           host_has(request->host, HOST_PMUS "/ibs_op");
}

static bool excludes_anything(const struct perf_event_attr *attr)
{
    return attr->exclude_user || attr->exclude_kernel || attr->exclude_guest || attr->exclude_host;
}

static int check_modes(struct request *request, const struct event *event, bool never_filters)
{
    const struct encoding *encoding = event->encodings;
    const struct perf_event_attr *attr = &encoding->attr;
    if (never_filters && excludes_anything(attr))
        return REFUSE(request, .cause = "unsupported-modifier",
                      .why = say(request,
                                 "The %s PMU cannot tell user from kernel mode or host from guest, "
                                 "and the kernel refuses an event that asks it to.",
                                 encoding->pmu),
                      .fix = say(request, "drop :u, :k, :mg and :mh: %s", event->resolved),
                      .source = "Linux, PERF_PMU_CAP_NO_EXCLUDE in perf_try_init_event");
    if (event->kernel_only && attr->exclude_kernel)
        NOTE(request, .cause = "always-zero",
             .why = say(request, "%s happens only in kernel mode, so with :u it stays at 0.",
                        event->resolved),
             .fix = "drop :u", .source = "Linux, perf_exclude_event and perf_tp_event_match");
    if (attr_is_clock(attr) && (attr->exclude_user || attr->exclude_kernel) && !attr->sample_period)
        NOTE(request, .cause = "mode-ignored",
             .why = say(request,
                        "The count of %s covers user and kernel mode, whatever the name "
                        "says. Only its samples are filtered.",
                        event->resolved),
             .fix = "for the time in one mode, read utime or stime in /proc/PID/stat",
             .source = "Linux, task_clock_event_update and cpu_clock_event_update");
    if (attr->type == PERF_TYPE_TRACEPOINT && event->fires_in_user_mode && attr->exclude_user)
        NOTE(request, .cause = "mode-ignored",
             .why = say(request, "%s counts every hit, also with :k.", event->resolved),
             .fix = "drop :k", .source = "Linux, perf_tp_event_match");
    if (!attr_needs_pmu(attr) && (attr->exclude_guest || attr->exclude_host))
        NOTE(request, .cause = "mode-ignored",
             .why = say(request,
                        "Only a hardware PMU tells the host from its guests, so %s counts the "
                        "same with :mg or :mh as without.",
                        event->resolved),
             .fix = "drop :mg and :mh", .source = "Linux, perf_exclude_event");
    return 0;
}

static void prepare(struct request *request, const struct event *event, struct encoding *encoding)
{
    struct perf_event_attr *attr = &encoding->attr;
    attr->size = sizeof *attr;
    modifiers_apply(&event->modifiers, attr);
    if (attr->sample_period && has_address(attr))
        attr->sample_type |= PERF_SAMPLE_ADDR;
    if (attr->sample_period)
        memory_access_prepare(request, event, encoding);
}

int event_finish(struct request *request, struct event *event)
{
    int result = modifiers_check(request, &event->modifiers);
    if (result)
        return result;
    struct encoding *first = event->encodings;
    prepare(request, event, first);
    for (struct encoding *encoding = first->next; encoding; encoding = encoding->next)
        prepare(request, event, encoding);
    bool ibs = goes_to_ibs(request, event);
    /* As perf and libpfm4 do, leave out what guests run; Apple's PMU insists on it. */
    if (event->source == SOURCE_CORE && !ibs && !event->modifiers.values[MODIFIER_GUEST])
        for (struct encoding *encoding = first; encoding; encoding = encoding->next)
            encoding->attr.exclude_guest = true;

    if (attr_is_clock(&first->attr))
        event->unit = "ns";
    bool never_filters =
        event->source == SOURCE_UNCORE || (first->pmu && strcmp(first->pmu, "msr") == 0);
    event->all_modes_only = never_filters || ibs;
    event->kernel_only = is_kernel_only(event);
    result = check_modes(request, event, never_filters);
    event->resolved = modifiers_append(request, event->resolved, &event->modifiers);
    return result;
}

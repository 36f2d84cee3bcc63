/* One event of a name, on its way to becoming a member. It lives in the request's memory. */
#pragma once

#include "modifiers.h"

/* The event as one kernel PMU takes it. */
struct encoding {
    const char *pmu;  /* its name in sysfs, or NULL */
    const char *cpus; /* a CPU list if the PMU is one core type of several or an uncore unit */
    struct perf_event_attr attr;
    struct encoding *prev, *next;
};

enum event_source {
    SOURCE_KERNEL, /* software events, tracepoints and breakpoints */
    SOURCE_CORE,
    SOURCE_UNCORE,
    SOURCE_OTHER /* a sysfs PMU that follows tasks, as msr does */
};

struct event {
    const char *name; /* as typed, less the modifiers of the whole */
    const char *resolved;
    const char *role; /* the name that ratios know it by, or NULL */
    const char *unit;
    double scale; /* 0 stands for 1 */
    enum event_source source;
    bool fires_in_user_mode; /* of a tracepoint */
    bool memory_access;      /* its samples tell a latency and a data source */
    bool kernel_only;
    bool all_modes_only;
    bool hidden;
    struct modifiers modifiers;
    struct encoding *encodings;
    struct event *prev, *next;
};

/* Adds a zeroed encoding. NULL when out of memory. */
struct encoding *event_add_encoding(struct request *request, struct event *event);
/* Adds an encoding that is bound to no PMU. Returns 0 or -ENOMEM. */
int event_encode(struct request *request, struct event *event, const struct perf_event_attr *attr);
/* The event's encoding for that PMU; any PMU will do for an event that is bound to none. */
const struct encoding *event_encoding_on(const struct event *event, const char *pmu);
/* Applies the modifiers and the defaults of the event's kind. Returns 0 or -errno. */
int event_finish(struct request *request, struct event *event);

/* Whether the target cannot take the event, so that its other units need not be encoded. */
static inline bool event_is_misplaced(const struct request *request, const struct event *event)
{
    return event->source == SOURCE_UNCORE && !request->any_target && request->kind != TARGET_CPU &&
           request->kind != TARGET_SYSTEM;
}

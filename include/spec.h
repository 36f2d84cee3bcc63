/* An event name, resolved to what perf_event_open is given. */
#pragma once

#include "cpu_list.h"
#include "findings.h"
#include "host.h"

#include <linux/perf_event.h>

enum target_kind {
    TARGET_PROCESS,
    TARGET_THREAD,
    TARGET_CPU,
    TARGET_SYSTEM,
    TARGET_CGROUP
};

static inline bool target_kind_is_task(enum target_kind kind)
{
    return kind == TARGET_PROCESS || kind == TARGET_THREAD;
}

/* False for what the kernel counts by itself. */
static inline bool attr_needs_pmu(const struct perf_event_attr *attr)
{
    return attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT &&
           attr->type != PERF_TYPE_BREAKPOINT;
}

static inline bool attr_is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE &&
           (attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

/*
 * The software event to open beside it where the count does not matter. Each clock is a PMU of its
 * own, and each further PMU slows the task's switches.
 */
static inline uint64_t attr_companion(const struct perf_event_attr *attr)
{
    return attr_is_clock(attr) ? attr->config : PERF_COUNT_SW_DUMMY;
}

/* One event of a group, or the only one. spec_equals must know each field here and below. */
struct member {
    char *name;     /* as typed; in a group, without the modifiers of the whole */
    char *identity; /* lower case, no modifiers of the whole: equal for two spellings of a name */
    char *resolved; /* for people only */
    char *unit;     /* of `scaled`; NULL for plain events */
    char *role;     /* the generic name or kernel alias that ratios know it by, or NULL */
    double scale;   /* 1 unless the PMU gives one */
    bool mode_given;
    bool kernel_only;    /* could only read 0 in user mode, as context-switches */
    bool all_modes_only; /* its PMU takes no exclude bit: msr, uncore, RAPL, IBS */
    bool hidden;         /* an auxiliary leader that the user did not name */
};

/* The whole group as one kernel PMU takes it: a core type, or one uncore unit. */
struct variant {
    char *pmu;            /* NULL unless the name picks a sysfs PMU or spreads over several */
    struct cpu_list cpus; /* of the core type, or the unit's cpumask; empty for any CPU */
    /*
     * One for each member: size, type, config*, bp_*, exclude_*, precise_ip, pinned, exclusive,
     * the period or frequency, and in sample_type what the name asks for beyond the basics
     * (CALLCHAIN, ADDR, WEIGHT, DATA_SRC).
     */
    struct perf_event_attr *attrs;
};

struct spec {
    char *name;  /* as typed */
    bool group;  /* named with + or @ */
    bool uncore; /* counts a socket or a device, so only a cpu or system target takes it */
    bool onexec;
    bool stopped;
    bool nofork;
    size_t member_count; /* the first leads */
    struct member *members;
    size_t variant_count; /* at least 1; their counts add up */
    struct variant *variants;
};

/*
 * Thread-safe. Returns 0, or -errno with the reasons added to `findings`. A name that resolves may
 * add notes there. Modifiers and PMUs that `kind` rules out are refused here.
 */
int spec_resolve(const struct host *host, const char *name, enum target_kind kind,
                 struct spec **out, struct findings *findings);
/* Takes NULL. */
void spec_free(struct spec *spec);
/* In every field. Takes NULL, which equals only NULL. */
bool spec_equals(const struct spec *a, const struct spec *b);

/* Whether the name resolves on this host, for some kind of target. */
bool spec_is_event_name(const struct host *host, const char *name);

/*
 * Appends the directory name for one of perf's spellings that a directory cannot have, such as
 * "cpu/event=0x3c/u" or "{cycles,instructions}", and returns true. Any other name is appended as it
 * is.
 */
bool spec_directory_name(const char *name, struct text *out);

/* The host's active libpfm4 PMUs, one a line, as in a `libpfm-pmus` file. Returns 0 or -errno. */
int spec_write_libpfm_pmus(const struct host *host, struct text *out);

/*
 * Excludes kernel mode from the members that asked for no mode. Returns false, and changes
 * nothing, if there are none, or if one of them could then only read 0 or not open.
 */
bool spec_restrict_to_user(struct spec *spec);

static inline bool spec_member_samples(const struct spec *spec, size_t member)
{
    return spec->variants[0].attrs[member].sample_period != 0;
}

/* "user", "kernel" or "all". */
static inline const char *spec_member_mode(const struct spec *spec, size_t member)
{
    const struct perf_event_attr *attr = &spec->variants[0].attrs[member];
    if (attr->exclude_kernel)
        return "user";
    return attr->exclude_user ? "kernel" : "all";
}

/* The `info` lines from `event` to `unit`. */
void spec_write_info(const struct spec *spec, size_t member, const char *state, struct text *out);

/* The `ratios` lines of a group, given one count for each member. */
void spec_write_ratios(const struct spec *spec, const uint64_t *counts, struct text *out);

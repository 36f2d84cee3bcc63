/* All the descriptors of one event, and their sum. The caller does the locking. */
#pragma once

#include "diagnosis.h"
#include "part.h"
#include "recorder.h"

/* What a counter counts. */
struct scope {
    enum target_kind kind;
    int number;    /* the process, thread or CPU */
    int directory; /* its /proc directory or its cgroup, or -1 */
};

struct counter {
    const struct spec *spec;
    struct recorder *const *recorders; /* NULL, or one for each member: NULL where it only counts */
    enum ring_role role;
    struct account *account;
    enum target_kind kind;
    uint64_t read_format;

    struct part **parts;
    size_t part_count;
    size_t part_capacity;
    size_t open_parts;

    bool stopped;
    bool unsettled; /* see counter_settle */
    unsigned inexact_tries;
    size_t cpu_outages;
};

/* Finds out what the kernel offers. */
void counters_init(void);
/* The first five fields are set, and the rest are zero. Works out the rest. */
void counter_prepare(struct counter *counter);
/* The attribute that the kernel is given. */
struct perf_event_attr counter_attr(const struct counter *counter, size_t variant, size_t member);
/* Of a counter that has recorders: the one whose rings take the member's records, or NULL. */
struct recorder *counter_recorder(const struct counter *counter, size_t member);
size_t counter_part_descriptors(const struct counter *counter, const struct part *part);
int counter_add_part(struct counter *counter, struct part *part);

/* Gives the descriptors back and keeps the values, as last read. */
void counter_close_part(struct counter *counter, struct part *part);
void counter_close(struct counter *counter);
/* Closes it and forgets the values, ready for another attach. */
void counter_clear(struct counter *counter);
bool counter_closes_slowly(const struct counter *counter, size_t variant, size_t member);

/* These return 0 or -errno. */
int counter_read(struct counter *counter);
int counter_stop(struct counter *counter);
int counter_start(struct counter *counter);
int counter_reset(struct counter *counter);
/*
 * A task that is being cloned at a start or reset can have copied the old state, and not be on the
 * kernel's list yet. So an `unsettled` counter is enabled once more, after counters_await_clones.
 */
int counter_settle(struct counter *counter);
void counters_await_clones(void);
/* Makes parts that were just opened count from now, from the `first` on. */
int counter_begin(struct counter *counter, size_t first, size_t count);
/* Whether counter_begin expects the parts to be disabled. */
bool counter_opens_paused(const struct counter *counter);

/* These use the values as last read. */
static inline struct total counter_total(const struct counter *counter, size_t member)
{
    struct total total = {0};
    for (size_t i = 0; i < counter->part_count; i++)
        total_add(&total, part_reading(counter->parts[i], member, EVERY_VARIANT));
    return total;
}

unsigned __int128 counter_estimate(struct counter *counter, size_t member);
bool counter_is_evicted(const struct counter *counter);
/* Grows while its tasks run with it enabled, whatever is reset. Only changes have a meaning. */
uint64_t counter_raw_time_ns(const struct counter *counter);

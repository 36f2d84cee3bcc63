/* One thread, CPU or uncore unit of a counter: what is scaled by its own times. */
#pragma once

#include "opener.h"
#include "scale.h"

#include <stdint.h>

enum {
    GROUP_MEMBER_LIMIT = 128 /* a name of 255 bytes cannot hold more */
};

/* One descriptor. Its value is raw + offset, since the kernel's own reset is incomplete. */
struct gauge {
    int fd;
    struct reading raw;
    struct reading offset;
};

/* One kernel group. A thread has one for each core type, or for each CPU where it is sampled. */
struct cell {
    int cpu;
    size_t variant;
    struct gauge *gauges; /* one for each member */
};

struct part {
    int id; /* a thread or a CPU */
    bool open;
    bool evicted;  /* a pinned event for which the kernel found no counter */
    bool frozen;   /* a CPU's clock stood still between two reads */
    bool software; /* it needs no counter, so it runs whenever it is enabled */
    int pin;       /* see open_pin; negative for none */
    size_t member_count;
    size_t cell_count;
    struct cell *cells;
    struct estimate estimates[]; /* one for each member */
};

static inline size_t part_size(size_t cell_count, size_t member_count)
{
    return sizeof(struct part) + member_count * sizeof(struct estimate) +
           cell_count * (sizeof(struct cell) + member_count * sizeof(struct gauge));
}

/* Its cells are left for the caller to describe. Release it with free, once it is closed. */
struct part *part_new(int id, size_t cell_count, size_t member_count);

/* Reads it, and leaves what was counted since the last read out of the values. */
int part_skip(struct part *part, uint64_t read_format);
/* Reads it. False only if it has been open and enabled for no time of its thread's. */
bool part_may_have_run(struct part *part, uint64_t read_format);
void part_zero(struct part *part);
int part_switch(struct part *part, bool on);

#define EVERY_VARIANT SIZE_MAX
static inline struct reading part_reading(const struct part *part, size_t member, size_t variant)
{
    struct reading sum = {0};
    for (size_t i = 0; i < part->cell_count; i++) {
        if (variant != EVERY_VARIANT && variant != part->cells[i].variant)
            continue;
        const struct gauge *gauge = &part->cells[i].gauges[member];
        sum.enabled_ns = 0;
        sum = reading_plus(sum, reading_plus(gauge->raw, gauge->offset));
    }
    /* When a task exits, the cells of the other CPUs lack its last time slice. */
    if (sum.running_ns > sum.enabled_ns)
        sum.enabled_ns = sum.running_ns;
    /* Up to Linux 6.1, a cgroup's events also see the time that other PMUs take to switch. */
    if (part->software)
        sum.running_ns = sum.enabled_ns;
    return sum;
}

/* Keeps nothing. -ECHILD if a task has inherited only half the group, and does not soon end. */
int cell_check(const struct cell *cell);

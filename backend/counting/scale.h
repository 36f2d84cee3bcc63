/* The arithmetic of multiplexed counters. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct reading {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
    uint64_t lost;
};

/* Sums and differences wrap, so that a reading can serve as a negative offset. */
static inline struct reading reading_plus(struct reading a, struct reading b)
{
    return (struct reading){a.count + b.count, a.enabled_ns + b.enabled_ns,
                            a.running_ns + b.running_ns, a.lost + b.lost};
}

static inline struct reading reading_minus(struct reading a, struct reading b)
{
    return (struct reading){a.count - b.count, a.enabled_ns - b.enabled_ns,
                            a.running_ns - b.running_ns, a.lost - b.lost};
}

/* It had time in which to count, but never a counter: there is no value, not even 0. */
static inline bool reading_is_starved(struct reading reading)
{
    return reading.enabled_ns && !reading.running_ns;
}

/* count x enabled / running, to the nearest integer. */
static inline unsigned __int128 reading_scaled(struct reading reading)
{
    if (!reading.running_ns || reading.running_ns >= reading.enabled_ns)
        return reading.count;
    unsigned __int128 product = (unsigned __int128)reading.count * reading.enabled_ns;
    return (product + reading.running_ns / 2) / reading.running_ns;
}

/* Readings that are each scaled by their own times. Starts as {0}. */
struct total {
    struct reading sum;
    unsigned __int128 scaled;
};

static inline void total_add(struct total *total, struct reading reading)
{
    total->sum = reading_plus(total->sum, reading);
    total->scaled += reading_scaled(reading);
}

/* A scaled value that is built interval by interval, so that it never falls. Starts as {0}. */
struct estimate {
    struct reading mark;
    unsigned __int128 value;
};

void estimate_advance(struct estimate *estimate, struct reading now);

/* What the kernel is asked to write, and how to read it back. */
#pragma once

#include "recorder.h"

struct location;

struct sample {
    uint64_t time_ns;
    uint64_t ip;
    uint64_t period;
    const struct location *location; /* NULL if there was no memory for it */
    pid_t pid;
    pid_t tid;
    int cpu;
    /* Kept only for events that give one of them. */
    uint64_t address;
    uint64_t weight;
    uint64_t source;
};

struct call_chain {
    const uint64_t *entries; /* the innermost first, with PERF_CONTEXT_* markers */
    size_t count;
};

struct layout {
    uint64_t fields; /* PERF_SAMPLE_* */
    uint64_t period; /* of every sample, unless it is a field */
    uint64_t tracker_config;
    bool timed;    /* by one of the two software clocks */
    bool weighted; /* samples stand for different numbers of events */
};

enum {
    SAMPLE_TIME_OFFSET = 24, /* every other record ends with its time */
    MEMORY_FIELDS = PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC
};

struct layout layout_of(const struct perf_event_attr *attr);
void layout_prepare(const struct layout *layout, enum ring_role role, struct perf_event_attr *attr);
/* Fills in all but `cpu` and `location`. Returns false if the record is too short. */
bool layout_decode(const struct layout *layout, const struct perf_event_header *record,
                   struct sample *sample, struct call_chain *chain);

/* The ring buffers of one event, read as one sequence in time order. Not thread-safe. */
#pragma once

#include "../symbols/budget.h"
#include "records.h"

struct ring {
    enum ring_role role;
    int cpu;
    int fd; /* the one that is mapped; the caller's to close */
    struct perf_event_mmap_page *control;
    const char *data;
    size_t size; /* of the data; a power of two */
    uint64_t tail;
    uint64_t due;      /* a drain reads at least this far */
    uint64_t head;     /* and at most this far */
    uint64_t gap;      /* tracking records may be missing at this position; 0 if none are */
    uint64_t reset_at; /* a LOST record right here is about samples from before the reset */
    uint64_t time_ns;  /* of the record at the tail */
};

/* Starts as {0}, but for the budget. */
struct rings {
    struct budget budget;
    struct ring *all;
    struct ring **heap; /* room for a drain to order them */
    size_t count;
    size_t capacity;
    size_t heap_capacity;
    bool were_full; /* a ring of samples, or nearly so; for the caller to clear */
};

struct ring_reader {
    /* The record is whole, aligned, and valid until this returns. */
    void (*record)(void *context, const struct ring *ring, const struct perf_event_header *record);
    void (*gap)(void *context);
    void *context;
    /* If not 0, the first tracking record after this time of CLOCK_MONOTONIC is the last. */
    uint64_t deadline_ns;
};

struct ring *rings_find(const struct rings *rings, enum ring_role role, int cpu);
/* Maps `size` bytes, or fewer if memory is short. Returns 0 or -errno. */
int rings_add(struct rings *rings, enum ring_role role, int cpu, int fd, size_t size);
/* The last ring takes its place. */
void rings_remove(struct rings *rings, struct ring *ring);
void rings_free(struct rings *rings);
/* Reads every record that was complete when it was called. False if the deadline came first. */
bool rings_drain(struct rings *rings, const struct ring_reader *reader);

/*
 * Tells when a thread and everything that inherited from it are gone.
 *
 * Only a descriptor with a ring buffer reports that, and an inherited event on any CPU can have
 * none. So a disabled dummy on CPU 0 is inherited beside it, and sent to a shared, empty ring.
 */
#pragma once

#include "diagnosis.h"
#include "opener.h"

struct sentinel {
    int fd; /* polls POLLHUP at the end */
    struct shared_ring *ring;
};

#define SENTINEL_NONE ((struct sentinel){.fd = -1})

/* Inherits as `like` does. Returns 0, or -errno and the step that failed. */
int sentinel_open(struct sentinel *sentinel, struct opener *opener,
                  const struct perf_event_attr *like, pid_t tid, enum step *step);
void sentinel_close(struct sentinel *sentinel);
bool sentinels_exist(void);
bool sentinel_has_ended(const struct sentinel *sentinel);

/* While it is switched on, a sentinel is a clock of the time for which its tasks run. */
void sentinel_switch_clock(const struct sentinel *sentinel, bool on);
uint64_t sentinel_clock_ns(const struct sentinel *sentinel);

/*
 * Tells when a thread and everything that inherited from it are gone.
 *
 * Only a descriptor with a ring buffer reports that, and an inherited event on any CPU can have
 * none. So a disabled event on CPU 0 is inherited beside it, and sent to a shared, empty ring.
 *
 * At the exec of a setuid program, the kernel starts :onexec events and at once drops them, which
 * looks like a command that counted nothing. But no program runs without a page fault of its own,
 * so their sentinel has a second event, which counts those.
 */
#pragma once

#include "diagnosis.h"
#include "opener.h"

struct sentinel {
    int fd;     /* polls POLLHUP at the end */
    int faults; /* since the exec, or -1 */
    struct shared_ring *ring;
};

/* One for each thread of an attach. Starts with only its first two fields set. */
struct sentinels {
    struct account *account;
    bool onexec;
    struct sentinel *each;
    size_t count;
    size_t capacity;
};

/* Inherits as `like` does. Returns 0, or -errno and the step that failed. */
int sentinels_add(struct sentinels *sentinels, struct opener *opener,
                  const struct perf_event_attr *like, pid_t tid, enum step *step);
void sentinels_clear(struct sentinels *sentinels);
bool sentinels_saw_command(const struct sentinels *sentinels);
bool sentinels_exist(void);
bool sentinel_has_ended(const struct sentinel *sentinel);

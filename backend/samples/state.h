/* The inside of a recorder. */
#pragma once

#include "../symbols/symbolizer.h"
#include "../symbols/times.h"
#include "recording.h"
#include "watch.h"
#include "worker.h"

#include <stdatomic.h>

struct recorder {
    pid_t pid;
    size_t ring_size;
    struct watch watch;
    struct worker worker;
    atomic_bool drain_wanted;
    atomic_bool closing;
    atomic_uint naming_waiters;

    /*
     * Held through each talk with a helper, so it can be held for long; taken before `lock`. Only
     * its holder frees an object, a location or a symbol, or gives a location its name.
     */
    pthread_mutex_t naming;
    struct symbolizer symbolizer;

    /* Guards the rest. Never held while waiting for a helper. */
    pthread_mutex_t lock;
    struct rings rings;
    struct recording recording;
    bool after_gap; /* in the tracking records; the next whole drain passes its end */
    bool tracking_lapsed;
    bool stopped;
    bool finished;
    bool kernel_counts_lost;
    uint64_t kernel_lost;
    uint64_t kernel_lost_earlier; /* before the last reset */

    struct stream *streams;
    pthread_cond_t wake_returned;
    uint64_t streamable; /* the samples below it have their names, and their order is final */
    uint64_t streamable_ns;
};

/* recorder.c. Both need `lock`. */

uint64_t recorder_lost(const struct recorder *recorder);
/* Through resets. */
uint64_t recorder_ever_lost(const struct recorder *recorder);

/* turns.c */

/* What `watch` and `worker` run. */
void recorder_ring_is_ready(void *context);
void recorder_work(void *context);
void recorder_lock(struct recorder *recorder);
void recorder_unlock(struct recorder *recorder);
/* These two need `lock`. */
void recorder_drain(struct recorder *recorder);
void recorder_schedule_chores(struct recorder *recorder);
/* Takes `naming`, and then `lock`. */
void recorder_lock_both(struct recorder *recorder);
void recorder_unlock_both(struct recorder *recorder);

/* naming.c. All need both locks, and let go of `lock` while they wait. */

/* Does the most urgent chore, if there is one at least as urgent as `least`. */
bool naming_do_chore(struct recorder *recorder, enum chore least);
/* Looks up the locations that are waiting for a name now; more may have come by the end. */
void naming_catch_up(struct recorder *recorder);

/* stream.c. Both need `lock`. */

void streams_end(struct recorder *recorder);
/* For the worker: wakes the waiting streams that have something to read. Lets go of `lock`. */
void streams_wake(struct recorder *recorder);

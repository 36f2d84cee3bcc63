/* How the thread of the rings, the recorder's own and its readers take turns with a recorder. */
#include "slow.h"
#include "state.h"

enum {
    CHORES_A_RUN = 32
};

/* How long a process is remembered after its last thread has exited. */
#define AFTERLIFE_NS (100 * MILLISECOND)
/* A target can make its forks costly to follow. The rest is left to the recorder's own thread. */
#define TURN_NS (20 * MILLISECOND)

static void take_record(void *context, const struct ring *ring,
                        const struct perf_event_header *record)
{
    struct recorder *recorder = context;
    if (ring->role == RING_TRACKING || !recorder->stopped)
        recording_add(&recorder->recording, ring, record);
}

static void take_gap(void *context)
{
    struct recorder *recorder = context;
    processes_distrust(&recorder->recording.processes);
    recorder->after_gap = true;
}

void recorder_schedule_chores(struct recorder *recorder)
{
    /* If no thread starts, the next reader does what it needs itself. */
    const struct processes *processes = &recorder->recording.processes;
    if (recorder->after_gap || processes->unread || objects_next_chore(&processes->objects))
        worker_schedule(&recorder->worker, 0);
    else if (processes->ended)
        worker_schedule(&recorder->worker, AFTERLIFE_NS);
}

static void drain_until(struct recorder *recorder, uint64_t deadline_ns)
{
    atomic_store(&recorder->drain_wanted, false);
    struct ring_reader reader = {take_record, take_gap, recorder, deadline_ns};
    bool after_gap = recorder->after_gap;
    recorder->after_gap = false;
    bool drained = rings_drain(&recorder->rings, &reader);
    /* A full ring goes on losing records until it is drained, while the others keep theirs. */
    if (after_gap && drained)
        processes_distrust(&recorder->recording.processes);
    else
        recorder->after_gap |= after_gap;
    if (drained)
        recorder_schedule_chores(recorder);
    else
        worker_schedule(&recorder->worker, 0);
}

void recorder_drain(struct recorder *recorder)
{
    drain_until(recorder, 0);
}

/* If the lock is taken, its holder finds the wish when it lets go. */
static void drain_if_wanted(struct recorder *recorder)
{
    atomic_thread_fence(memory_order_seq_cst);
    while (atomic_load(&recorder->drain_wanted) && pthread_mutex_trylock(&recorder->lock) == 0) {
        drain_until(recorder, clock_now_ns() + TURN_NS);
        pthread_mutex_unlock(&recorder->lock);
        atomic_thread_fence(memory_order_seq_cst);
    }
}

void recorder_ring_is_ready(void *context)
{
    struct recorder *recorder = context;
    atomic_store(&recorder->drain_wanted, true);
    drain_if_wanted(recorder);
}

void recorder_lock(struct recorder *recorder)
{
    slow_lock(&recorder->lock);
}

void recorder_unlock(struct recorder *recorder)
{
    pthread_mutex_unlock(&recorder->lock);
    drain_if_wanted(recorder);
}

void recorder_lock_both(struct recorder *recorder)
{
    atomic_fetch_add(&recorder->naming_waiters, 1);
    slow_lock(&recorder->naming);
    atomic_fetch_sub(&recorder->naming_waiters, 1);
    recorder_lock(recorder);
}

void recorder_unlock_both(struct recorder *recorder)
{
    pthread_mutex_unlock(&recorder->naming);
    recorder_unlock(recorder);
}

static void do_chores(struct recorder *recorder)
{
    struct processes *processes = &recorder->recording.processes;
    recorder_lock_both(recorder);
    recorder_drain(recorder);
    processes_reap(processes, clock_now_ns() - AFTERLIFE_NS);
    for (int i = 0; i < CHORES_A_RUN && !atomic_load(&recorder->naming_waiters); i++)
        if (!naming_do_chore(recorder, CHORE_CLOSE))
            break;
    if (recorder->finished && !objects_next_chore(&processes->objects)) {
        naming_catch_up(recorder);
        symbolizer_stop(&recorder->symbolizer);
    }
    recorder_schedule_chores(recorder);
    recorder_unlock_both(recorder);
}

void recorder_work(void *context)
{
    struct recorder *recorder = context;
    /* A mutex is not fair, so a reader that waits for it is given time to take it. */
    if (atomic_load(&recorder->naming_waiters))
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    do_chores(recorder);
    recorder_lock(recorder);
    streams_wake(recorder);
    recorder_unlock(recorder);
}

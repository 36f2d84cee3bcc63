/* Runs one function in a thread that exists only while a run is due. Thread-safe. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct worker {
    void (*run)(void *context);
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t due_ns; /* 0 if no run is due */
    bool has_thread;
    bool stopped;
};

void worker_init(struct worker *worker, void (*run)(void *context), void *context);
/* Asks for a run no later than after the delay. Returns 0, or -errno if no thread starts. */
int worker_schedule(struct worker *worker, uint64_t delay_ns);
/* Waits for a run in progress, and allows no other. */
void worker_stop(struct worker *worker);

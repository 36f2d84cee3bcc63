#include "worker.h"

#include "../symbols/times.h"
#include "slow.h"

void worker_init(struct worker *worker, void (*run)(void *context), void *context)
{
    *worker = (struct worker){.run = run,
                              .context = context,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    pthread_mutex_lock(&worker->lock);
    while (worker->due_ns && !worker->stopped) {
        if (worker->due_ns > clock_now_ns()) {
            struct timespec due = {.tv_sec = (time_t)(worker->due_ns / SECOND),
                                   .tv_nsec = (long)(worker->due_ns % SECOND)};
            pthread_cond_clockwait(&worker->changed, &worker->lock, CLOCK_MONOTONIC, &due);
            continue;
        }
        worker->due_ns = 0;
        pthread_mutex_unlock(&worker->lock);
        worker->run(worker->context);
        pthread_mutex_lock(&worker->lock);
    }
    worker->has_thread = false;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

int worker_schedule(struct worker *worker, uint64_t delay_ns)
{
    uint64_t due_ns = clock_now_ns() + delay_ns;
    int result = 0;
    pthread_mutex_lock(&worker->lock);
    if (!worker->due_ns || due_ns < worker->due_ns) {
        worker->due_ns = due_ns;
        pthread_cond_broadcast(&worker->changed);
    }
    if (!worker->has_thread && !worker->stopped) {
        result = slow_start_thread("pmufs-symbols", work, worker);
        worker->has_thread = result == 0;
    }
    pthread_mutex_unlock(&worker->lock);
    return result;
}

void worker_stop(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->stopped = true;
    pthread_cond_broadcast(&worker->changed);
    while (worker->has_thread)
        pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

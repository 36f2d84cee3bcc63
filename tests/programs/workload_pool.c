#include "workload.h"

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum {
    POOL_LIMIT = 20000,
    STACK_SIZE = 128 * 1024,
    QUIT = -1
};

struct worker {
    pthread_t thread;
    sem_t go;
    sem_t done;
    long writes;
};

static struct worker workers[POOL_LIMIT];
static long worker_count;
static pthread_t churner;
static atomic_bool churning;
static long churn_pause_us;
static long replaced;

static void start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    errno = pthread_create(thread, &attributes, run, argument);
    if (errno)
        err(1, "pthread_create");
    pthread_attr_destroy(&attributes);
}

static void await(sem_t *semaphore)
{
    TEMP_FAILURE_RETRY(sem_wait(semaphore));
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    for (await(&worker->go); worker->writes != QUIT; await(&worker->go)) {
        write_watched(worker->writes);
        sem_post(&worker->done);
    }
    return NULL;
}

static void worker_start(struct worker *worker)
{
    sem_init(&worker->go, 0, 0);
    sem_init(&worker->done, 0, 0);
    start_thread(&worker->thread, work, worker);
}

static void worker_order(struct worker *worker, long writes)
{
    worker->writes = writes;
    sem_post(&worker->go);
}

static void worker_join(struct worker *worker)
{
    worker_order(worker, QUIT);
    pthread_join(worker->thread, NULL);
}

void pool_grow(long count)
{
    if (count > POOL_LIMIT - worker_count)
        errx(1, "at most %d threads", POOL_LIMIT);
    while (count--)
        worker_start(&workers[worker_count++]);
}

long pool_write(long count_each)
{
    for (long i = 0; i < worker_count; i++)
        worker_order(&workers[i], count_each);
    for (long i = 0; i < worker_count; i++)
        await(&workers[i].done);
    return worker_count * count_each;
}

void pool_join(void)
{
    while (worker_count)
        worker_join(&workers[--worker_count]);
}

static void *churn(void *unused)
{
    for (replaced = 0; churning; replaced++) {
        struct worker *oldest = &workers[replaced % worker_count];
        worker_join(oldest);
        worker_start(oldest);
        usleep((useconds_t)churn_pause_us);
    }
    return unused;
}

void pool_churn(long pause_us)
{
    if (!worker_count || churning)
        errx(1, "churn needs threads that are not being churned");
    churn_pause_us = pause_us;
    churning = true;
    start_thread(&churner, churn, NULL);
}

long pool_calm(void)
{
    if (atomic_exchange(&churning, false))
        pthread_join(churner, NULL);
    return replaced;
}

void pool_forget(void)
{
    worker_count = 0;
    churning = false;
}

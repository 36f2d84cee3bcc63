#include "watch.h"

#include "../symbols/times.h"
#include "slow.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    BATCH = 64,
    NICENESS = -10
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Events carry an id, not a pointer, since one may be on its way while its watch is stopped. */
static struct watch *watches;
static uint64_t last_id;
static int poller = -1;

static void *wait_for_rings(void *unused)
{
    (void)unused;
    /* On a busy host a late drain loses samples. This affects one thread, if it is allowed. */
    setpriority(PRIO_PROCESS, 0, NICENESS);
    for (uint64_t rested_ns = 0;;) {
        struct epoll_event events[BATCH];
        int count = epoll_wait(poller, events, BATCH, -1);
        for (int i = 0; i < count; i++) {
            uint64_t id = events[i].data.u64;
            struct watch *watch = NULL;
            pthread_mutex_lock(&lock);
            HASH_FIND(hh, watches, &id, sizeof id, watch);
            if (watch)
                watch->ready(watch->context);
            pthread_mutex_unlock(&lock);
        }
        /* Every fork and mmap is a wake-up. A burst of them is taken a millisecond at a time. */
        if (count < BATCH && clock_now_ns() - rested_ns < MILLISECOND)
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
        rested_ns = clock_now_ns();
    }
    return NULL;
}

static int start_thread(void)
{
    poller = epoll_create1(EPOLL_CLOEXEC);
    if (poller < 0)
        return -errno;
    int result = slow_start_thread("pmufs-rings", wait_for_rings, NULL);
    if (result) {
        close(poller);
        poller = -1;
    }
    return result;
}

int watch_start(struct watch *watch)
{
    slow_lock(&lock);
    int result = poller < 0 ? start_thread() : 0;
    if (!result) {
        watch->id = ++last_id;
        HASH_ADD(hh, watches, id, sizeof watch->id, watch);
        if (!HASH_ADDED(watch)) {
            watch->id = 0;
            result = -ENOMEM;
        }
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int watch_add(const struct watch *watch, int fd)
{
    /* Edge-triggered: once its own thread has exited, a ring that others fill polls POLLHUP. */
    struct epoll_event event = {.events = EPOLLIN | EPOLLET, .data.u64 = watch->id};
    return epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event) ? -errno : 0;
}

void watch_remove(int fd)
{
    epoll_ctl(poller, EPOLL_CTL_DEL, fd, NULL);
}

void watch_stop(struct watch *watch)
{
    if (!watch->id)
        return;
    slow_lock(&lock);
    HASH_DELETE(hh, watches, watch);
    pthread_mutex_unlock(&lock);
}

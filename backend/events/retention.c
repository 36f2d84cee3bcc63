#include "monitor.h"

#include "clock.h"

#include <errno.h>
#include <sys/timerfd.h>

static int timer = -1;
static struct event *queue; /* soonest first */

int retention_init(void)
{
    timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return timer < 0 ? -errno : timer;
}

/* Setting the timer also clears an expiry that has not been read. */
static void set_timer(void)
{
    uint64_t due = queue ? queue->expiry_ns : 0;
    const struct itimerspec when = {
        .it_value = {(time_t)(due / NS_PER_SECOND), (long)(due % NS_PER_SECOND)}};
    timerfd_settime(timer, TFD_TIMER_ABSTIME, &when, NULL);
}

void retention_schedule(struct event *event)
{
    if (registry_options.retain_seconds < 0 || event->removed || event->expiry_ns)
        return;
    event->expiry_ns = clock_now_ns() + (uint64_t)registry_options.retain_seconds * NS_PER_SECOND;
    DL_APPEND(queue, event);
    if (queue == event)
        set_timer();
}

void retention_cancel(struct event *event)
{
    if (!event->expiry_ns)
        return;
    event->expiry_ns = 0;
    DL_DELETE(queue, event);
    if (!queue)
        set_timer();
}

/* Refusals go with the last event of a task, or its directory would stay for their sake. */
static void remove_if_only_refusals(struct target *target, struct removal *removal)
{
    for (const struct event *event = target->events; event; event = event->hh.next)
        if (!event->error)
            return;
    while (target->events)
        registry_unlink(target->events, removal);
}

void retention_expire(void)
{
    struct removal removal = {0};
    uint64_t now = clock_now_ns();
    pthread_mutex_lock(&registry_lock);
    while (queue && queue->expiry_ns <= now) {
        struct target *target = queue->target;
        registry_unlink(queue, &removal);
        remove_if_only_refusals(target, &removal);
    }
    set_timer();
    pthread_mutex_unlock(&registry_lock);
    removal_finish(&removal);
}

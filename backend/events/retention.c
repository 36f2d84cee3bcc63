#include "monitor.h"

#include "cgroup.h"
#include "clock.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/timerfd.h>

enum {
    LONGEST_LOOK_PERIOD_SECONDS = 60
};

static int timer = -1;
static struct event *queue; /* soonest first */
/* A refusal has no descriptor to tell of its target's end, so that is looked for. 0 for never. */
static uint64_t next_look_ns;

int retention_init(void)
{
    timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return timer < 0 ? -errno : timer;
}

/* Setting the timer also clears an expiry that has not been read. */
static void set_timer(void)
{
    uint64_t due = next_look_ns;
    if (queue && (!due || queue->expiry_ns < due))
        due = queue->expiry_ns;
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

/* With the registry lock. */
static bool awaits_look(const struct event *event, const void *unused)
{
    (void)unused;
    return event->error && !event->expiry_ns && !event->removed &&
           (target_kind_is_task(event->target->kind) || event->target->parent);
}

void retention_follow(const struct event *event)
{
    long seconds = registry_options.retain_seconds;
    if (seconds < 0 || next_look_ns || !awaits_look(event, NULL))
        return;
    seconds = MIN(MAX(seconds, 1), LONGEST_LOOK_PERIOD_SECONDS);
    next_look_ns = clock_now_ns() + (uint64_t)seconds * NS_PER_SECOND;
    set_timer();
}

static bool has_only_refusals(const struct target *target)
{
    for (const struct event *event = target->events; event; event = event->hh.next)
        if (!event->error)
            return false;
    return true;
}

/* With the registry lock. A cgroup may return, so it keeps its refusals beside its other events. */
static bool refusals_are_outdated(struct target *target)
{
    if (target->kind == TARGET_CGROUP)
        return has_only_refusals(target) &&
               cgroup_identify(target->cgroup_path, &(uint64_t){0}) == -ENOENT;
    target_check_number(target);
    /* The refusal may have been that the task could not be held. */
    return target->gone || (target->handle < 0 && !task_exists(target->number));
}

static void look_at_target(struct event *refused)
{
    pthread_mutex_lock(&registry_lock);
    if (refusals_are_outdated(refused->target))
        retention_schedule(refused);
    retention_follow(refused);
    pthread_mutex_unlock(&registry_lock);
}

void retention_expire(void)
{
    struct removal removal = {0};
    uint64_t now = clock_now_ns();
    pthread_mutex_lock(&registry_lock);
    while (queue && queue->expiry_ns <= now) {
        struct event *event = queue;
        struct target *target = event->target;
        if (event->error && target->kind == TARGET_CGROUP && !refusals_are_outdated(target)) {
            retention_cancel(event);
            retention_follow(event);
            continue;
        }
        registry_unlink(event, &removal);
        /* Refusals go with the last event, or the directory would stay for their sake. */
        if (has_only_refusals(target))
            while (target->events)
                registry_unlink(target->events, &removal);
    }
    bool look = next_look_ns && next_look_ns <= now;
    if (look)
        next_look_ns = 0;
    set_timer();
    pthread_mutex_unlock(&registry_lock);
    removal_finish(&removal);

    struct event_list refusals = {0};
    if (look)
        registry_collect(NULL, awaits_look, NULL, &refusals);
    for (size_t i = 0; i < refusals.count; i++)
        look_at_target(refusals.events[i]);
    event_list_free(&refusals);
}

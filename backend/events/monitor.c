#include "monitor.h"

#include "cgroup.h"
#include "cgroup_watch.h"
#include "hotplug.h"
#include "slow.h"
#include "watch.h"

#include <poll.h>

enum source {
    SOURCE_SENTINELS,
    SOURCE_CGROUPS,
    SOURCE_CPUS,
    SOURCE_RETENTION,
    SOURCE_COUNT
};

static struct pollfd sources[SOURCE_COUNT];

static void *follow_and_put(void *argument)
{
    struct event *event = argument;
    pthread_mutex_lock(&event->lock);
    lifetime_follow(event, false);
    pthread_mutex_unlock(&event->lock);
    event_put(event);
    return NULL;
}

static bool may_wait_for_helper(const struct event *event)
{
    for (size_t member = 0; member < event->spec->member_count; member++)
        if (spec_member_samples(event->spec, member))
            return true;
    return !event->counts_tasks && opener_needs_helper(&event->owner);
}

/* Takes over a reference. A helper that one user has stalled must not delay another's events. */
static void dispatch(struct event *event)
{
    if (!may_wait_for_helper(event) || slow_start_thread("pmufs-follow", follow_and_put, event))
        follow_and_put(event);
}

static void follow_all(event_filter wanted, const void *context)
{
    /* What a lack of memory leaves out here is followed at its next read. */
    struct event_list list = {0};
    registry_collect(NULL, wanted, context, &list);
    for (size_t i = 0; i < list.count; i++)
        dispatch(list.events[i]);
    free(list.events);
}

static bool counts_on_cpus(const struct event *event, const void *unused)
{
    (void)unused;
    return !event->error && !event->counts_tasks;
}

static bool is_below_cgroup(const struct event *event, const void *name)
{
    return !event->error && event->target->kind == TARGET_CGROUP &&
           (!name || cgroup_path_has(event->target->cgroup_path, name));
}

static void follow_cgroup(const char *name)
{
    follow_all(is_below_cgroup, name);
}

static void *run(void *unused)
{
    for (;;) {
        if (poll(sources, SOURCE_COUNT, -1) < 0)
            continue;
        if (sources[SOURCE_SENTINELS].revents)
            watches_collect_ended(dispatch);
        if (sources[SOURCE_CGROUPS].revents)
            cgroup_watch_read(follow_cgroup);
        if (sources[SOURCE_CPUS].revents && hotplug_read())
            follow_all(counts_on_cpus, NULL);
        if (sources[SOURCE_RETENTION].revents)
            retention_expire();
    }
    return unused;
}

int monitor_init(void)
{
    int sentinels = watches_init();
    if (sentinels < 0)
        return sentinels;
    int timer = retention_init();
    if (timer < 0)
        return timer;
    /* poll skips what could not be opened: cgroups are then refused, and reads notice CPUs. */
    const int fds[SOURCE_COUNT] = {sentinels, cgroup_watch_init(), hotplug_init(), timer};
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        sources[i] = (struct pollfd){.fd = fds[i], .events = POLLIN};
    return slow_start_thread("pmufs-monitor", run, NULL);
}

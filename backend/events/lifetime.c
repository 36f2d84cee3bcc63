/* Keeping an event in step with what it counts: tasks that end, cgroups and CPUs that return. */
#include "cgroup.h"
#include "cgroup_watch.h"
#include "hotplug.h"
#include "monitor.h"
#include "slow.h"
#include "watch.h"

#include <errno.h>
#include <unistd.h>

static void mark_exited(struct event *event)
{
    event_refresh(event);
    event_detach(event);
    event->exited = true;
    pthread_mutex_lock(&registry_lock);
    target_check_number(event->target);
    retention_schedule(event);
    pthread_mutex_unlock(&registry_lock);
}

void lifetime_inspect(struct event *event)
{
    slow_lock(&event->lock);
    bool unexplained = event->exited && !event->detached;
    pthread_mutex_unlock(&event->lock);
    if (!unexplained || !event->counts_tasks)
        return;
    int directory = target_open_directory(event->target);
    if (directory < 0)
        return;
    slow_work_ahead();
    bool living = task_is_living(directory);
    /* A main thread also ends at another thread's exec, and that one takes its number. */
    if (living && event->target->kind == TARGET_THREAD)
        living = !event_task_is_unchanged(event, task_rights(directory));
    close(directory);
    pthread_mutex_lock(&event->lock);
    event->detached |= living;
    pthread_mutex_unlock(&event->lock);
}

static void *inspect_and_put(void *event)
{
    lifetime_inspect(event);
    event_put(event);
    return NULL;
}

/* The last chance to learn what an :onexec command was called. No name beats its wrapper's. */
static void settle_command_name(struct target *target)
{
    char name[TASK_NAME_SIZE] = "";
    target_note_task_name(target, name);
    target_task_name(target, name);
    target_settle_task_name(target);
}

static void end_with_tasks(struct event *event)
{
    bool ran_nothing = event->spec->onexec && !watch_saw_command(event->watch);
    mark_exited(event);
    event->dropped_at_exec = ran_nothing && !event->awaits_exec;
    if (event->spec->onexec && counter_total(&event->counter, 0).sum.enabled_ns)
        settle_command_name(event->target);
    /* Apart, because a task can keep those who look at it waiting. */
    event_get(event);
    if (slow_start_thread("pmufs-inspect", inspect_and_put, event))
        event_put(event);
}

/* Every reopening uses the owner's rights, as they are now. */
static void reopen(struct event *event, int directory)
{
    struct opener opener = OPENER_FOR(&event->owner);
    struct failure failure;
    struct scope scope = {event->target->kind, event->target->number, directory};
    event->reopen_error = -event_attach(event, &opener, scope, &failure);
    opener_end(&opener);
}

static void close_dead_cpus(struct counter *counter, unsigned epoch)
{
    /* This one goes on from another CPU of its socket, and could not be opened here again. */
    bool moves = counter->kind == TARGET_CPU && counter->spec->uncore;
    for (size_t i = 0; i < counter->part_count; i++) {
        struct part *part = counter->parts[i];
        if (part->open &&
            (part->frozen || (!moves && hotplug_went_offline_since(part->id, epoch)))) {
            counter_close_part(counter, part);
            counter->cpu_outages++;
        }
    }
}

/* A descriptor stays dead after its CPU has been offline. */
static bool cpus_need_reopening(struct event *event)
{
    struct counter *counter = &event->counter;
    unsigned epoch = hotplug_epoch();
    /* An outage that was not announced shows only as a clock that stands. */
    bool frozen = false;
    for (size_t i = 0; i < counter->part_count; i++)
        frozen |= counter->parts[i]->frozen;
    if (epoch == event->hotplug_epoch && !frozen)
        return counter->open_parts < counter->part_count;
    event_refresh(event);
    for (size_t member = 0; event->trackers && member < event->spec->member_count; member++) {
        struct counter *tracker = &event->trackers[member];
        for (size_t i = 0; frozen && i < tracker->part_count; i++)
            tracker->parts[i]->frozen = true;
        close_dead_cpus(tracker, event->hotplug_epoch);
    }
    close_dead_cpus(counter, event->hotplug_epoch);
    event->hotplug_epoch = epoch;
    return true;
}

static void follow_cgroup(struct event *event)
{
    const char *path = event->target->cgroup_path;
    uint64_t id = 0;
    /* Watch first and look second, so that no return can fall between the two. */
    if (event->exited)
        cgroup_watch_renew(event->target);
    int result = cgroup_identify(path, &id);
    if (result && result != -ENOENT)
        return;
    if (!event->exited && (result || id != event->cgroup_id)) {
        mark_exited(event);
        cgroup_watch_renew(event->target);
        result = cgroup_identify(path, &id);
    }
    if (result || !(cpus_need_reopening(event) || event->exited))
        return;

    int directory = cgroup_open(path);
    if (directory < 0) {
        event->reopen_error = directory == -ENOENT ? 0 : -directory;
        return;
    }
    reopen(event, directory);
    close(directory);
    /* It has gone again, and there was nothing to count. */
    if (event->reopen_error == ENOENT && cgroup_identify(path, &(uint64_t){0}) == -ENOENT)
        event->reopen_error = 0;
    if (event->exited && event->counter.open_parts) {
        event->exited = false;
        event->has_returned = true;
        event->cgroup_id = id;
        pthread_mutex_lock(&registry_lock);
        retention_cancel(event);
        pthread_mutex_unlock(&registry_lock);
    }
}

void lifetime_follow(struct event *event, bool poll_sentinel)
{
    if (event->error || !event->followed)
        return;
    if (event->target->kind == TARGET_CGROUP) {
        follow_cgroup(event);
    } else if (!event->counts_tasks) {
        if (cpus_need_reopening(event))
            reopen(event, -1);
    } else if (!event->exited && watch_has_ended(event->watch, poll_sentinel)) {
        end_with_tasks(event);
    }
}

int lifetime_begin(struct event *event)
{
    event->followed = true;
    if (event->counts_tasks)
        return watch_join(event);
    hotplug_hold();
    if (event->target->kind != TARGET_CGROUP)
        return 0;
    cgroup_watch_hold(event->target);
    return cgroup_watch_renew(event->target);
}

void lifetime_end(struct event *event)
{
    if (!event->followed)
        return;
    event->followed = false;
    if (!event->counts_tasks)
        hotplug_release();
    if (event->target->kind == TARGET_CGROUP)
        cgroup_watch_release(event->target);
}

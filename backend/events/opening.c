/* The kernel's side of an event: its counter and, where it samples, recorders and trackers. */
#include "model.h"

#include "../counting/attach.h"
#include "process_status.h"
#include "slow.h"
#include "watch.h"

#include <errno.h>
#include <unistd.h>

/* A task maps code on any CPU, and before it enters a cgroup; a thread runs its siblings' code. */
static enum target_kind tracker_kind(enum target_kind kind)
{
    return target_kind_is_task(kind) ? TARGET_PROCESS : TARGET_SYSTEM;
}

static int add_recorder(struct event *event, size_t member, struct scope scope)
{
    size_t member_count = event->spec->member_count;
    if (!event->recorders) {
        event->recorders = calloc(member_count, sizeof(struct recorder *));
        event->trackers = event->recorders ? calloc(member_count, sizeof *event->trackers) : NULL;
        if (!event->trackers)
            return -ENOMEM;
    }
    struct process_status status = {.process = scope.kind == TARGET_PROCESS ? scope.number : -1};
    int result = scope.kind == TARGET_THREAD ? process_status_read(scope.number, &status) : 0;
    const struct recorder_options options = {
        .attr = &event->spec->variants[0].attrs[member],
        .owner = &event->owner,
        .account = event->account,
        .keep = registry_options.keep,
        .pid = status.process,
    };
    if (!result)
        result = recorder_new(&options, &event->recorders[member]);
    if (result)
        return result;
    /* A tracker takes no samples, and reports mappings to the recorder. */
    event->trackers[member] = (struct counter){.spec = &dummy_spec,
                                               .recorders = &event->recorders[member],
                                               .role = RING_TRACKING,
                                               .account = event->account,
                                               .kind = tracker_kind(scope.kind)};
    counter_prepare(&event->trackers[member]);
    return 0;
}

static int prepare(struct event *event, struct scope scope)
{
    int result = 0;
    for (size_t member = 0; !result && member < event->spec->member_count; member++)
        if (spec_member_samples(event->spec, member))
            result = add_recorder(event, member, scope);
    event->counter = (struct counter){.spec = event->spec,
                                      .recorders = event->recorders,
                                      .role = RING_SAMPLES,
                                      .account = event->account,
                                      .kind = scope.kind};
    counter_prepare(&event->counter);
    return result;
}

static int attach_tracker(struct event *event, size_t member, struct attach attach)
{
    attach.counter = &event->trackers[member];
    attach.scope.kind = attach.counter->kind;
    bool starting = !attach.counter->open_parts;
    int result = attach_run(&attach);
    attach.failure->member = member;
    if (!result && starting)
        result = attach_fail(&attach, STEP_HELPER, recorder_begin(event->recorders[member]));
    return result;
}

int event_attach(struct event *event, struct opener *opener, struct scope scope,
                 struct failure *failure)
{
    struct attach attach = {registry_host(), &event->counter, opener, scope, failure, NULL, {0}};
    *failure = (struct failure){.cpu = -1};
    int result = 0;
    if (!event->counter.spec)
        result = attach_refuse_early(&attach, event->spec);
    if (!event->counter.spec && !result)
        result = attach_fail(&attach, STEP_OTHER, prepare(event, scope));
    for (size_t member = 0; !result && event->recorders && member < event->spec->member_count;
         member++)
        if (event->recorders[member])
            result = attach_tracker(event, member, attach);
    if (!result && target_kind_is_task(scope.kind))
        result = attach_fail(&attach, STEP_OTHER,
                             watch_obtain(event, scope.directory, &attach.sentinels));
    return result ? result : attach_run(&attach);
}

void event_detach(struct event *event)
{
    if (event->recorders)
        slow_work_ahead();
    counter_close(&event->counter);
    watch_leave(event);
    for (size_t member = 0; event->recorders && member < event->spec->member_count; member++) {
        if (event->recorders[member]) {
            counter_close(&event->trackers[member]);
            recorder_finish(event->recorders[member]);
        }
    }
}

void event_clear(struct event *event)
{
    if (event->recorders)
        slow_work_ahead();
    counter_clear(&event->counter);
    watch_leave(event);
    for (size_t member = 0; event->trackers && member < event->spec->member_count; member++) {
        counter_clear(&event->trackers[member]);
        recorder_free(event->recorders[member]);
    }
    free(event->recorders);
    free(event->trackers);
    event->recorders = NULL;
    event->trackers = NULL;
    event->counter = (struct counter){0};
}

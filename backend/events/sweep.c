/*
 * Most tasks sleep through most sweeps, and a task that has not run has counted nothing. So the
 * oldest software event of a target is read as a witness: while its enabled time stands, the values
 * last read of the events that it covers are still the kernel's.
 */
#include "sweep.h"

#include "slow.h"
#include "watch.h"

#include <errno.h>
#include <unistd.h>

enum {
    QUICK_EVENTS = 16,
    PREFETCH_DISTANCE = 4,
    CACHE_LINE = 64
};

struct witness {
    struct stamp stamp; /* all zero if there is none */
    uint64_t finished;
    uint64_t stack;
};

void sweep_prepare(struct event *event)
{
    const struct spec *spec = event->spec;
    /*
     * A witness must be on every task that a later event can be on. It must also be active whenever
     * they run: an event that is not when its task exits lacks that last time slice.
     */
    bool always_active = event->counter.parts[0]->software && !event->recorders;
    event->may_witness = event->counts_tasks && always_active && !event->counter.inexact_tries &&
                         !spec->nofork && !spec->onexec && event->history.stack;
    /* Some tracepoints, such as sched_wakeup, count for a task while it is not running. */
    event->may_be_covered = true;
    for (size_t member = 0; member < spec->member_count; member++)
        event->may_be_covered &= spec->variants[0].attrs[member].type != PERF_TYPE_TRACEPOINT;
    event->first_part = event->counter.parts[0];
    event->part_table = event->counter.parts;
    event->first_watch = event->watch;
}

static bool stamp_equals(struct stamp a, struct stamp b)
{
    return a.witness == b.witness && a.enabled_ns == b.enabled_ns;
}

static bool can_witness(const struct event *event)
{
    const struct counter *counter = &event->counter;
    return event->may_witness && counter->open_parts && !counter->stopped &&
           !counter_is_evicted(counter) && !event->read_error;
}

static bool is_covered(const struct event *event, const struct witness *witness)
{
    /* An exec between the two attaches may have taken the witness off the task. */
    return witness->stamp.witness && event->may_be_covered && !event->read_error &&
           event->began > witness->finished && event->history.stack == witness->stack;
}

static void refresh(struct event *event, struct witness *witness)
{
    lifetime_follow(event, false);
    if (is_covered(event, witness)) {
        if (!stamp_equals(event->stamp, witness->stamp))
            event_refresh(event);
        event->stamp = witness->stamp;
        return;
    }
    event_refresh(event);
    if (!witness->stamp.witness && can_witness(event))
        *witness = (struct witness){{event->run, counter_raw_time_ns(&event->counter)},
                                    event->finished,
                                    event->history.stack};
}

static void begin_target(struct sweep *sweep, struct target *target)
{
    target_check_number_lazily(target);
    text_clear(&sweep->target_path);
    target_write_path(target, &sweep->target_path);
    if (sweep->target_path.error)
        sweep->out->error = sweep->target_path.error;
    sweep->new_target = true;
}

/*
 * Looks at the task itself, without the event's lock, since a task can keep those who look waiting.
 * The first event of a target remembers its program for as long as no task runs.
 */
static void inspect_task(struct sweep *sweep, struct event *event, struct stamp now)
{
    bool known = now.witness && stamp_equals(now, event->latest_program_stamp);
    bool look = sweep->new_target && !known;
    if (sweep->new_target)
        sweep->program = known ? event->latest_program : (struct program){0};
    if (!event->counts_tasks || !(look || event->exited))
        return;
    pthread_mutex_unlock(&event->lock);
    lifetime_inspect(event);
    int directory = look ? target_open_directory(event->target) : -1;
    if (directory >= 0) {
        sweep->program = task_program(directory);
        close(directory);
    }
    slow_lock(&event->lock);
    if (directory >= 0) {
        event->latest_program = sweep->program;
        event->latest_program_stamp = now;
    }
}

static void prefetch(const void *start, size_t size)
{
    uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t line = (uintptr_t)start & -(uintptr_t)CACHE_LINE; line < end; line += CACHE_LINE)
        __builtin_prefetch((const void *)line);
}

/* Between two scrapes everything leaves the cache, and waiting for it would be most of a sweep. */
static void prefetch_ahead(struct event *const *events, size_t left)
{
    if (left > 2 * PREFETCH_DISTANCE)
        prefetch(events[2 * PREFETCH_DISTANCE], offsetof(struct event, account));
    if (left <= PREFETCH_DISTANCE)
        return;
    const struct event *event = events[PREFETCH_DISTANCE];
    prefetch(event->rows.each, event->rows.size);
    prefetch(event->part_table, 1);
    prefetch(event->first_part, part_size(1, event->rows.count));
    if (event->target != events[PREFETCH_DISTANCE - 1]->target) {
        prefetch(event->first_watch, 1);
        prefetch(event->target, offsetof(struct target, hh));
        prefetch(event->target->key, 1);
    }
}

static size_t visit_all(struct sweep *sweep, struct event *const *events, size_t count)
{
    if (sweep->wants_findings || count > QUICK_EVENTS)
        slow_work_ahead();
    size_t visited = 0;
    const struct target *target = NULL;
    struct witness witness = {0};
    watches_catch_up();
    targets_catch_up();
    for (size_t i = 0; i < count && !sweep->out->error; i++) {
        struct event *event = events[i];
        prefetch_ahead(events + i, count - i);
        if (event->removed || event_access(sweep->subject->caller, event) == ACCESS_NONE)
            continue;
        if (event->target != target) {
            target = event->target;
            begin_target(sweep, event->target);
            witness = (struct witness){0};
        }
        slow_lock(&event->lock);
        if (!event->removed)
            refresh(event, &witness);
        if (sweep->wants_findings)
            inspect_task(sweep, event, witness.stamp);
        if (!event->removed) {
            sweep->visit(sweep, event);
            sweep->new_target = false;
            visited++;
        }
        pthread_mutex_unlock(&event->lock);
    }
    if (sweep->finish)
        sweep->finish(sweep);
    text_free(&sweep->target_path);
    return visited;
}

int sweep_run(struct sweep *sweep)
{
    const struct subject *subject = sweep->subject;
    if (subject->event)
        return visit_all(sweep, &subject->event, 1) || sweep->out->error ? 0 : -ENOENT;
    if (subject->target) {
        struct event_list list = {0};
        int result = registry_collect(subject->target, NULL, NULL, &list);
        if (!result)
            visit_all(sweep, list.events, list.count);
        event_list_free(&list);
        return result;
    }
    slow_work_ahead();
    const struct event_list *all = registry_hold_all();
    if (!all)
        return -ENOMEM;
    visit_all(sweep, all->events, all->count);
    registry_release_all(all);
    return 0;
}

size_t count_rows(const struct subject *subject)
{
    if (subject->event) {
        struct event *event = subject->event;
        slow_lock(&event->lock);
        size_t rows = (event->counter.part_count + 1) * event->rows.count;
        pthread_mutex_unlock(&event->lock);
        return rows;
    }
    /* An upper bound that gives nothing of other users away. */
    const struct caller *caller = subject->caller;
    if (!caller->user.root && !caller->reader) {
        struct account *account = account_of(&caller->user);
        return account ? account_used(account, RESOURCE_EVENTS) : 0;
    }
    pthread_mutex_lock(&registry_lock);
    size_t rows = subject->target ? HASH_COUNT(subject->target->events) : registry_event_count;
    pthread_mutex_unlock(&registry_lock);
    return rows;
}

/*
 * Most tasks sleep through most sweeps, and a task that has not run has counted nothing. So the
 * oldest event of a target is read as a witness: while its enabled time stands, the values last
 * read of the events that it covers are still the kernel's.
 */
#include "sweep.h"

#include "clock.h"
#include "slow.h"
#include "watch.h"

#include <assert.h>
#include <errno.h>
#include <unistd.h>

enum {
    /* Up to here, a sweep costs others less than handing over to another thread would. */
    QUICK_NS = 2 * 1000 * 1000,
    QUICK_EVENTS = 4096,
    CLOCK_STRIDE = 16,
    PREFETCH_DISTANCE = 3,
    CACHE_LINE = 64
};

struct witness {
    struct stamp stamp; /* all zero if there is none */
    uint64_t finished;
    uint64_t stack;
};

/* It must be running, on every task that a later event can be on. */
static bool can_witness(const struct event *event)
{
    const struct counter *counter = &event->counter;
    return target_kind_is_task(event->target->kind) && counter->open_parts && !counter->stopped &&
           !counter->inexact_tries && !counter_is_evicted(counter) && !event->read_error &&
           !event->spec->nofork && !event->spec->onexec && event->history.stack;
}

static bool is_covered(const struct event *event, const struct witness *witness)
{
    /* An exec between the two attaches may have taken the witness off the task. */
    if (!witness->stamp.witness || event->error || event->read_error ||
        event->began < witness->finished || event->history.stack != witness->stack)
        return false;
    /* Some tracepoints, such as sched_wakeup, count for a task while it is not running. */
    for (size_t member = 0; member < event->spec->member_count; member++)
        if (event->spec->variants[0].attrs[member].type == PERF_TYPE_TRACEPOINT)
            return false;
    return true;
}

static void refresh(struct event *event, struct witness *witness)
{
    lifetime_follow(event, false);
    if (is_covered(event, witness)) {
        if (event->stamp.witness != witness->stamp.witness ||
            event->stamp.enabled_ns != witness->stamp.enabled_ns)
            event_refresh(event);
        event->stamp = witness->stamp;
        return;
    }
    event_refresh(event);
    if (!witness->stamp.witness && can_witness(event))
        *witness = (struct witness){{event->run, counter_raw_enabled_ns(&event->counter)},
                                    event->finished,
                                    event->history.stack};
}

static void begin_target(struct sweep *sweep, struct target *target)
{
    pthread_mutex_lock(&registry_lock);
    target_check_number_lazily(target);
    pthread_mutex_unlock(&registry_lock);
    text_clear(&sweep->target_path);
    target_write_path(target, &sweep->target_path);
    if (sweep->target_path.error)
        sweep->out->error = sweep->target_path.error;
    sweep->new_target = true;

    bool look = sweep->wants_findings && target_kind_is_task(target->kind);
    int directory = look ? target_open_directory(target) : -1;
    sweep->program = directory < 0 ? (struct program){0} : task_program(directory);
    if (directory >= 0)
        close(directory);
}

static void prefetch(const void *start, size_t size)
{
    for (size_t offset = 0; start && offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* Between two scrapes everything leaves the cache, and waiting for it would be most of a sweep. */
static void prefetch_ahead(struct event *const *events, size_t left)
{
    if (left > 2 * PREFETCH_DISTANCE)
        prefetch(events[2 * PREFETCH_DISTANCE], sizeof(struct event) + CACHE_LINE);
    if (left <= PREFETCH_DISTANCE)
        return;
    const struct event *event = events[PREFETCH_DISTANCE];
    prefetch(event->target, sizeof(struct target) + CACHE_LINE);
    for (size_t i = 0; i < ARRAY_LENGTH(event->read_places); i++)
        prefetch(event->read_places[i], 2 * CACHE_LINE);
}

static size_t visit_all(struct sweep *sweep, struct event *const *events, size_t count)
{
    size_t visited = 0;
    struct witness witness = {0};
    uint64_t quick_until = clock_now_ns() + QUICK_NS;
    watches_catch_up();
    targets_catch_up();
    for (size_t i = 0; i < count && !sweep->out->error; i++) {
        struct event *event = events[i];
        prefetch_ahead(events + i, count - i);
        if (i % CLOCK_STRIDE == CLOCK_STRIDE - 1 && clock_now_ns() > quick_until)
            slow_work_ahead();
        if (!i || event->target != events[i - 1]->target) {
            begin_target(sweep, event->target);
            witness = (struct witness){0};
        }
        if (event->removed)
            continue;
        slow_lock(&event->lock);
        if (!event->removed)
            refresh(event, &witness);
        if (sweep->wants_findings && event->exited) {
            pthread_mutex_unlock(&event->lock);
            lifetime_inspect(event);
            slow_lock(&event->lock);
        }
        if (!event->removed) {
            sweep->visit(sweep, event);
            sweep->new_target = false;
            visited++;
        }
        pthread_mutex_unlock(&event->lock);
    }
    text_free(&sweep->target_path);
    return visited;
}

static bool is_visible(const struct event *event, const void *caller)
{
    return event_access(caller, event) != ACCESS_NONE;
}

void sweep_prepare(struct event *event)
{
    const struct spec *spec = event->spec;
    const struct part *part = event->counter.parts[0];
    const void *const places[] = {
        spec, spec->members, spec->variants, spec->variants[0].attrs, event->counter.parts,
        part, part->cells,   event->watch};
    static_assert(sizeof places == sizeof event->read_places, "one for each place");
    memcpy(event->read_places, places, sizeof places);
}

int sweep_run(struct sweep *sweep)
{
    const struct subject *subject = sweep->subject;
    if (sweep->wants_findings || (!subject->event && count_rows(subject) > QUICK_EVENTS))
        slow_work_ahead();
    if (subject->event)
        return visit_all(sweep, &subject->event, 1) || sweep->out->error ? 0 : -ENOENT;
    struct event_list list = {0};
    int result = registry_collect(subject->target, is_visible, subject->caller, &list);
    if (!result)
        visit_all(sweep, list.events, list.count);
    event_list_free(&list);
    return result;
}

size_t count_rows(const struct subject *subject)
{
    if (subject->event) {
        struct event *event = subject->event;
        slow_lock(&event->lock);
        size_t rows = (event->counter.part_count + 1) * event_member_end(event);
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

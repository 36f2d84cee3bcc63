/* The tables of events. */
#include "model.h"

#include "../counting/closer.h"
#include "array.h"
#include "caller.h"
#include "monitor.h"
#include "slow.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
struct registry_options registry_options;
size_t registry_event_count;
static struct host *host;

static struct shared_list {
    struct event_list list;
    unsigned holders;
} * all_events;

int registry_init(const struct registry_options *options)
{
    registry_options = *options;
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors))
        return -errno;
    /* The rest is for helpers, symbol files and the daemon itself. */
    if (options->shared)
        accounts_share_descriptors(descriptors.rlim_cur - descriptors.rlim_cur / 8);

    callers_init();
    counters_init();
    int result = host_open(NULL, &host);
    if (!result)
        result = targets_init();
    if (!result)
        result = closer_init();
    return result ? result : monitor_init();
}

const struct host *registry_host(void)
{
    return host;
}

uint64_t registry_next_serial(void)
{
    static atomic_uint_least64_t serial;
    return ++serial;
}

/* Before an event leaves the tree, so none of these references is the last. */
static void forget_all_events(void)
{
    if (all_events && !all_events->holders) {
        event_list_free(&all_events->list);
        free(all_events);
    }
    all_events = NULL;
}

int registry_insert(struct event *event)
{
    struct target *target = event->target;
    struct event *other = NULL;
    pthread_mutex_lock(&registry_lock);
    HASH_FIND_STR(target->events, event->name, other);
    int result = other ? -EEXIST : twins_add(event);
    if (!result) {
        HASH_ADD_STR(target->events, name, event);
        if (!HASH_ADDED(event)) {
            twins_remove(event);
            result = -ENOMEM;
        }
    }
    if (!result)
        retention_follow(event);
    registry_event_count += !result;
    forget_all_events();
    pthread_mutex_unlock(&registry_lock);
    return result;
}

void registry_unlink(struct event *event, struct removal *removal)
{
    HASH_DELETE(hh, event->target->events, event);
    registry_event_count--;
    forget_all_events();
    twins_remove(event);
    retention_cancel(event);
    event->target_handle = target_settle(event->target);
    account_refund(event->account, RESOURCE_EVENTS, 1);
    event->removed = true;
    if (!removal->first)
        closer_begin();
    LL_PREPEND(removal->first, event);
}

int event_remove(const struct caller *caller, struct event *event, struct removal *removal)
{
    if (event_access(caller, event) != ACCESS_FULL)
        return -EACCES;
    pthread_mutex_lock(&registry_lock);
    bool present = !event->removed;
    if (present)
        registry_unlink(event, removal);
    pthread_mutex_unlock(&registry_lock);
    return present ? 0 : -ENOENT;
}

void target_remove_events(const struct caller *caller, struct target *target,
                          struct removal *removal)
{
    struct event *event = NULL;
    struct event *next = NULL;
    pthread_mutex_lock(&registry_lock);
    HASH_ITER (hh, target->events, event, next)
        if (event_access(caller, event) == ACCESS_FULL)
            registry_unlink(event, removal);
    if (target->kept_for == caller->tid)
        target->kept_for = 0;
    pthread_mutex_unlock(&registry_lock);
}

/* No PMU driver has a part in it. Rings, and many descriptors, announce themselves. */
static bool closes_quickly(const struct event *event)
{
    bool quick = event->counts_tasks && event->spec;
    for (size_t member = 0; quick && member < event->spec->member_count; member++)
        quick = event->spec->variants[0].attrs[member].type == PERF_TYPE_SOFTWARE;
    return quick;
}

void removal_finish(struct removal *removal)
{
    if (!removal->first)
        return;
    /* The kernel follows each rmdir with a FORGET, so a handover here always switches threads. */
    if (removal->first->next || !closes_quickly(removal->first))
        slow_work_ahead();
    while (removal->first) {
        struct event *event = removal->first;
        removal->first = event->next;
        if (event->target_handle >= 0)
            close(event->target_handle);
        event_release(event);
        event_put(event);
    }
    closer_end();
}

int event_find(const struct caller *caller, struct target *target, const char *name,
               struct event **out)
{
    struct event *event = NULL;
    pthread_mutex_lock(&registry_lock);
    HASH_FIND_STR(target->events, name, event);
    bool found = event && event_access(caller, event) != ACCESS_NONE;
    if (found) {
        event->references++;
        *out = event;
    }
    pthread_mutex_unlock(&registry_lock);
    return found ? 0 : -ENOENT;
}

static int collect_from(struct target *target, event_filter wanted, const void *context,
                        struct event_list *list)
{
    for (struct event *event = target->events; event; event = event->hh.next) {
        if (wanted && !wanted(event, context))
            continue;
        if (!ARRAY_RESERVE(list->events, list->capacity, list->count + 1))
            return -ENOMEM;
        event->references++;
        list->events[list->count++] = event;
    }
    return 0;
}

static int collect_from_all(event_filter wanted, const void *context, struct event_list *list)
{
    int result = 0;
    for (struct target *target = all_targets; target && !result; target = target->hh.next)
        result = collect_from(target, wanted, context, list);
    return result;
}

int registry_collect(struct target *target, event_filter wanted, const void *context,
                     struct event_list *list)
{
    pthread_mutex_lock(&registry_lock);
    int result = target ? collect_from(target, wanted, context, list)
                        : collect_from_all(wanted, context, list);
    pthread_mutex_unlock(&registry_lock);
    return result;
}

const struct event_list *registry_hold_all(void)
{
    pthread_mutex_lock(&registry_lock);
    if (!all_events && (all_events = calloc(1, sizeof *all_events)) &&
        collect_from_all(NULL, NULL, &all_events->list))
        forget_all_events();
    struct shared_list *shared = all_events;
    if (shared)
        shared->holders++;
    pthread_mutex_unlock(&registry_lock);
    return shared ? &shared->list : NULL;
}

void registry_release_all(const struct event_list *list)
{
    struct shared_list *shared = (struct shared_list *)list;
    pthread_mutex_lock(&registry_lock);
    bool unused = --shared->holders == 0 && shared != all_events;
    pthread_mutex_unlock(&registry_lock);
    if (unused) {
        event_list_free(&shared->list);
        free(shared);
    }
}

void event_list_free(struct event_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        event_put(list->events[i]);
    free(list->events);
    *list = (struct event_list){0};
}

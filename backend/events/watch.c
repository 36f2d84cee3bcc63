#include "watch.h"

#include "../counting/thread_list.h"

#include <errno.h>
#include <sys/epoll.h>

enum {
    BATCH = 64,
    CHILDREN_LIST_LIMIT = 8192 /* bytes; with more children, events do not share */
};

struct watch {
    atomic_bool ended;
    atomic_bool unheard; /* epoll would not take a sentinel, so each read has to look */

    /* Constant once an event has joined. */
    struct target *target;
    struct sentinels sentinels;
    struct history history;
    char *children; /* of the process before its attach; NULL for none, or if not known */
    bool nofork;

    /* Under the registry lock. */
    unsigned references;
    bool started;
    uint64_t met_in_round;
    size_t awaited;       /* one at a time: the watch lasts for as long as any of them does */
    int polled;           /* the descriptor that is in epoll, or -1 */
    struct event *events; /* that have yet to be told of the end */
};

static int endings = -1;

int watches_init(void)
{
    endings = epoll_create1(EPOLL_CLOEXEC);
    return endings < 0 ? -errno : endings;
}

static void stop_polling(struct watch *watch)
{
    if (watch->polled >= 0)
        epoll_ctl(endings, EPOLL_CTL_DEL, watch->polled, NULL);
    watch->polled = -1;
}

static int poll_awaited(struct watch *watch)
{
    int fd = watch->sentinels.each[watch->awaited].fd;
    if (fd == watch->polled)
        return 0;
    stop_polling(watch);
    watch->unheard =
        epoll_ctl(endings, EPOLL_CTL_ADD, fd, &(struct epoll_event){.data.ptr = watch});
    if (watch->unheard)
        return -errno;
    watch->polled = fd;
    return 0;
}

/* With the registry lock. One that has ended stays in epoll, for the monitor to find. */
static void advance(struct watch *watch)
{
    while (watch->awaited < watch->sentinels.count &&
           sentinel_has_ended(&watch->sentinels.each[watch->awaited]))
        watch->awaited++;
    if (watch->awaited == watch->sentinels.count)
        watch->ended = true;
    else
        poll_awaited(watch);
}

bool watch_has_ended(struct watch *watch, bool look)
{
    if (!watch->ended && (look || watch->unheard)) {
        pthread_mutex_lock(&registry_lock);
        advance(watch);
        pthread_mutex_unlock(&registry_lock);
    }
    return watch->ended;
}

bool watch_saw_command(const struct watch *watch)
{
    return sentinels_saw_command(&watch->sentinels);
}

void watches_catch_up(void)
{
    /* epoll goes round its ready list, so a watch that is met twice means that all have been. */
    static uint64_t round;
    struct epoll_event ready[BATCH];
    pthread_mutex_lock(&registry_lock);
    round++;
    for (bool more = true; more;) {
        int count = epoll_wait(endings, ready, BATCH, 0);
        more = false;
        for (int i = 0; i < count; i++) {
            struct watch *watch = ready[i].data.ptr;
            more |= count == BATCH && (!watch->ended || watch->met_in_round != round);
            watch->met_in_round = round;
            advance(watch);
        }
    }
    pthread_mutex_unlock(&registry_lock);
}

static void put(struct watch *watch)
{
    pthread_mutex_lock(&registry_lock);
    bool unused = --watch->references == 0;
    if (unused) {
        stop_polling(watch);
        if (watch->target->watch == watch)
            watch->target->watch = NULL;
        target_put_locked(watch->target);
    }
    pthread_mutex_unlock(&registry_lock);
    if (unused) {
        sentinels_clear(&watch->sentinels);
        free(watch->children);
        free(watch);
    }
}

static void unlist(struct watch *watch, struct event *event)
{
    if (!event->watch_prev)
        return;
    DL_DELETE2(watch->events, event, watch_prev, watch_next);
    event->watch_prev = NULL;
}

void watches_collect_ended(void (*ended)(struct event *event))
{
    struct epoll_event ready;
    pthread_mutex_lock(&registry_lock);
    if (epoll_wait(endings, &ready, 1, 0) != 1) {
        pthread_mutex_unlock(&registry_lock);
        return;
    }
    struct watch *watch = ready.data.ptr;
    watch->references++;
    advance(watch);
    if (watch->ended)
        stop_polling(watch);
    while (watch->ended && watch->events) {
        struct event *event = watch->events;
        unlist(watch, event);
        event_get(event);
        pthread_mutex_unlock(&registry_lock);
        ended(event);
        pthread_mutex_lock(&registry_lock);
    }
    pthread_mutex_unlock(&registry_lock);
    put(watch);
}

static struct watch *borrow_latest(const struct event *event)
{
    pthread_mutex_lock(&registry_lock);
    struct watch *watch = event->target->watch;
    if (watch && !watch->ended && watch->nofork == event->spec->nofork &&
        watch->sentinels.onexec == event->spec->onexec &&
        watch->sentinels.account == event->account)
        watch->references++;
    else
        watch = NULL;
    pthread_mutex_unlock(&registry_lock);
    return watch;
}

/*
 * An older watch has every thread of today. It must have nothing more: no child that was forked
 * since, nor the orphan of one. An exec, for its part, may have taken it off the task.
 */
static bool has_same_tasks(const struct watch *watch, const struct history *now, bool forks,
                           const char *children)
{
    if (!now->stack || now->stack != watch->history.stack)
        return false;
    return !forks || (children && strcmp(children, watch->children ? watch->children : "") == 0 &&
                      now->reaped_faults == watch->history.reaped_faults && !now->ignores_children);
}

int watch_obtain(struct event *event, int directory, struct sentinels **unfilled)
{
    struct watch *watch = borrow_latest(event);
    bool forks = event->target->kind == TARGET_PROCESS && !event->spec->nofork;
    /* A first event is spared this, but for a wrapper's: its mkdir is a child, and makes more. */
    SCOPED_TEXT list = {.limit = CHILDREN_LIST_LIMIT};
    bool listed = forks && (watch || event->spec->onexec) &&
                  task_list_children(directory, event->target->number, &list);
    const char *children = listed ? text_string(&list) : NULL;
    char name[TASK_NAME_SIZE];
    event->history = task_history(directory, name);
    target_note_task_name(event->target, name);
    *unfilled = NULL;
    if (watch && has_same_tasks(watch, &event->history, forks, children)) {
        event->watch = watch;
        return 0;
    }
    if (watch)
        put(watch);

    event->watch = watch = malloc(sizeof *watch);
    if (!watch)
        return -ENOMEM;
    *watch = (struct watch){.target = event->target,
                            .sentinels.account = event->account,
                            .sentinels.onexec = event->spec->onexec,
                            .history = event->history,
                            .children = children ? strdup(children) : NULL,
                            .nofork = event->spec->nofork,
                            .references = 1,
                            .polled = -1};
    target_get(event->target);
    *unfilled = &watch->sentinels;
    return 0;
}

int watch_join(struct event *event)
{
    struct watch *watch = event->watch;
    pthread_mutex_lock(&registry_lock);
    int result = watch->started ? 0 : poll_awaited(watch);
    if (!result) {
        if (!watch->started && !event->counter.inexact_tries)
            watch->target->watch = watch;
        watch->started = true;
        DL_APPEND2(watch->events, event, watch_prev, watch_next);
    }
    pthread_mutex_unlock(&registry_lock);
    return result;
}

void watch_leave(struct event *event)
{
    struct watch *watch = event->watch;
    if (!watch)
        return;
    event->watch = NULL;
    pthread_mutex_lock(&registry_lock);
    unlist(watch, event);
    pthread_mutex_unlock(&registry_lock);
    put(watch);
}

/* A target's life: its references, and the task that its number stands for. */
#include "model.h"

#include "cgroup.h"
#include "monitor.h"

#include <errno.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>

struct target *all_targets;
/* The pidfds of processes that sweeps have met. No thread waits on it. */
static int exits = -1;

int targets_init(void)
{
    exits = epoll_create1(EPOLL_CLOEXEC);
    return exits < 0 ? -errno : 0;
}

void target_get(struct target *target)
{
    pthread_mutex_lock(&registry_lock);
    target->references++;
    pthread_mutex_unlock(&registry_lock);
}

void target_put_locked(struct target *target)
{
    while (target && --target->references == 0) {
        struct target *parent = target->parent;
        if (parent)
            DL_DELETE(parent->children, target);
        if (HASH_ADDED(target))
            HASH_DELETE(hh, all_targets, target);
        free(target->cgroup_path);
        free(target);
        target = parent;
    }
}

void target_put(struct target *target)
{
    pthread_mutex_lock(&registry_lock);
    target_put_locked(target);
    pthread_mutex_unlock(&registry_lock);
}

unsigned target_generation(const struct target *target)
{
    return target->generation;
}

void target_keep_for(struct target *target, pid_t tid)
{
    pthread_mutex_lock(&registry_lock);
    for (; target; target = target->parent)
        target->kept_for = tid;
    pthread_mutex_unlock(&registry_lock);
}

/* Returns the handle, for the caller to close, or -1. */
static int drop_handle(struct target *target)
{
    int handle = target->handle;
    if (handle < 0)
        return -1;
    if (target->polled)
        epoll_ctl(exits, EPOLL_CTL_DEL, handle, NULL);
    target->handle = -1;
    target->polled = false;
    target->known_alive = false;
    account_refund(target->payer, RESOURCE_DESCRIPTORS, 1);
    return handle;
}

int target_settle(struct target *target)
{
    if (target->events || target->mkdirs)
        return -1;
    target->gone = false;
    return drop_handle(target);
}

static void write_generation(struct target *target, unsigned generation)
{
    (void)snprintf(target->key + target->path_length, GENERATION_SUFFIX_SIZE, "~%u", generation);
}

/* It follows the newest of its number that is left; older ones may have been removed. */
static void retire(struct target *target)
{
    static unsigned highest;
    HASH_DELETE(hh, all_targets, target);
    unsigned newest = highest;
    for (struct target *other = NULL; newest; newest--) {
        write_generation(target, newest);
        HASH_FIND_STR(all_targets, target->key, other);
        if (other)
            break;
    }
    highest += newest == highest;
    target->generation = newest + 1;
    write_generation(target, newest + 1);
    HASH_ADD_STR(all_targets, key, target);
}

void target_check_number(struct target *target)
{
    if (target->handle >= 0 && !task_holds_number(target->handle)) {
        close(drop_handle(target));
        target->gone = true;
        for (struct event *event = target->events; event; event = event->hh.next)
            if (event->error)
                retention_schedule(event);
    }
    if (target->gone && !target->generation && task_exists(target->number))
        retire(target);
}

void targets_catch_up(void)
{
    struct epoll_event ready[64];
    int count = 0;
    pthread_mutex_lock(&registry_lock);
    while ((count = epoll_wait(exits, ready, ARRAY_LENGTH(ready), 0)) > 0)
        for (int i = 0; i < count; i++)
            ((struct target *)ready[i].data.ptr)->known_alive = false;
    pthread_mutex_unlock(&registry_lock);
}

void target_check_number_lazily(struct target *target)
{
    if (target->known_alive)
        return;
    pthread_mutex_lock(&registry_lock);
    if (!target->polled && target->kind == TARGET_PROCESS && target->handle >= 0) {
        struct epoll_event interest = {EPOLLIN | EPOLLONESHOT, {.ptr = target}};
        target->polled = epoll_ctl(exits, EPOLL_CTL_ADD, target->handle, &interest) == 0;
        target->known_alive = target->polled;
    }
    target_check_number(target);
    pthread_mutex_unlock(&registry_lock);
}

int target_open_directory(struct target *target)
{
    if (target->kind == TARGET_CGROUP)
        return cgroup_open(target->cgroup_path);
    pthread_mutex_lock(&registry_lock);
    bool tied = target->handle >= 0;
    pthread_mutex_unlock(&registry_lock);
    if (!tied)
        return -ESRCH;
    /* If the task still holds its number afterwards, the directory is its own. */
    int directory = task_open(target->number);
    pthread_mutex_lock(&registry_lock);
    bool same = target->handle >= 0 && task_holds_number(target->handle);
    pthread_mutex_unlock(&registry_lock);
    if (same)
        return directory;
    if (directory >= 0)
        close(directory);
    return -ESRCH;
}

static int tie_to_task(struct target *target, struct account *payer)
{
    target_check_number(target);
    if (target->gone || target->generation)
        return -ESRCH;
    if (target->handle >= 0)
        return 0;
    int result = account_charge(payer, RESOURCE_DESCRIPTORS, 1);
    if (result)
        return result;
    int handle = task_open_handle(target->number, target->kind == TARGET_PROCESS);
    if (handle < 0) {
        account_refund(payer, RESOURCE_DESCRIPTORS, 1);
        return handle;
    }
    target->handle = handle;
    target->payer = payer;
    target->task_name_settled = false;
    return 0;
}

int target_begin_mkdir(struct target *target, struct account *payer, struct scope *scope)
{
    *scope = (struct scope){target->kind, target->number, -1};
    bool task = target_kind_is_task(target->kind);
    pthread_mutex_lock(&registry_lock);
    target->mkdirs++;
    int result = task ? tie_to_task(target, payer) : 0;
    pthread_mutex_unlock(&registry_lock);
    if (result || !(task || target->kind == TARGET_CGROUP))
        return result;
    int directory = target_open_directory(target);
    if (directory < 0)
        return directory;
    scope->directory = directory;
    return 0;
}

void target_end_mkdir(struct target *target, struct scope *scope)
{
    if (scope->directory >= 0)
        close(scope->directory);
    pthread_mutex_lock(&registry_lock);
    target->mkdirs--;
    int handle = target_settle(target);
    pthread_mutex_unlock(&registry_lock);
    if (handle >= 0)
        close(handle);
}

void target_write_path(const struct target *target, struct text *out)
{
    text_add_bytes(out, target->key, target->path_length);
    unsigned generation = target->generation;
    if (generation) {
        text_add_char(out, '~');
        text_add_decimal(out, generation);
    }
}

void target_note_task_name(struct target *target, const char name[TASK_NAME_SIZE])
{
    pthread_mutex_lock(&registry_lock);
    if (!target->task_name_settled)
        memcpy(target->task_name, name, TASK_NAME_SIZE);
    pthread_mutex_unlock(&registry_lock);
}

void target_task_name(struct target *target, char name[TASK_NAME_SIZE])
{
    pthread_mutex_lock(&registry_lock);
    if (!target->task_name_settled && target->handle >= 0 && task_read_name(target->number, name) &&
        task_holds_number(target->handle))
        memcpy(target->task_name, name, TASK_NAME_SIZE);
    memcpy(name, target->task_name, TASK_NAME_SIZE);
    pthread_mutex_unlock(&registry_lock);
}

void target_settle_task_name(struct target *target)
{
    atomic_store_explicit(&target->task_name_settled, true, memory_order_relaxed);
}

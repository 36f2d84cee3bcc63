/* An event as an object: references, ownership, and the end of its life. */
#include "model.h"

#include "slow.h"

#include <ctype.h>
#include <errno.h>

/* By its name, since a refused breakpoint gives an address away just as well. */
static bool names_breakpoint(const char *name)
{
    /* Not the tail of another word, as in the tracepoint kmem:kfree. */
    for (const char *at = name; (at = strcasestr(at, "mem:")); at++)
        if (at == name || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))
            return true;
    return strcasestr(name, "breakpoint:") != NULL;
}

struct event *event_new(const struct credentials *owner, struct account *account,
                        struct target *target, const char *name)
{
    size_t name_size = strlen(name) + 1;
    struct event *event = calloc(1, sizeof *event + name_size);
    gid_t *groups = owner->group_count ? calloc(owner->group_count, sizeof *groups) : NULL;
    if (!event || (owner->group_count && !groups)) {
        free(event);
        free(groups);
        return NULL;
    }
    if (groups)
        memcpy(groups, owner->groups, owner->group_count * sizeof *groups);
    memcpy(event->name, name, name_size);
    event->owner = *owner;
    event->owner.groups = groups;
    event->account = account;
    event->target = target;
    event->has_breakpoint = names_breakpoint(name);
    event->counts_tasks = target_kind_is_task(target->kind);
    event->references = 1;
    pthread_mutex_init(&event->lock, NULL);
    target_get(target);
    return event;
}

void event_get(struct event *event)
{
    event->references++;
}

void event_put(struct event *event)
{
    if (--event->references)
        return;
    target_put(event->target);
    definition_release(event);
    findings_free(&event->findings);
    pthread_mutex_destroy(&event->lock);
    free(event->owner.groups);
    free(event);
}

void event_release(struct event *event)
{
    slow_lock(&event->lock);
    lifetime_end(event);
    /* So that streams end with the last losses. */
    if (event->recorder_holds)
        event_refresh(event);
    event_detach(event);
    event->released = true;
    if (!event->recorder_holds)
        event_clear(event);
    pthread_mutex_unlock(&event->lock);
}

int event_hold_recorder(struct event *event, size_t member, struct recorder **out)
{
    slow_work_ahead();
    pthread_mutex_lock(&event->lock);
    int result = event->removed ? -ENOENT : -event_refusal(event);
    if (!result) {
        lifetime_follow(event, true);
        event_refresh(event);
        event->recorder_holds++;
        *out = event->recorders[member];
    }
    pthread_mutex_unlock(&event->lock);
    return result;
}

void event_release_recorder(struct event *event)
{
    slow_lock(&event->lock);
    if (--event->recorder_holds == 0 && event->released)
        event_clear(event);
    pthread_mutex_unlock(&event->lock);
}

bool event_is_owned_by(const struct event *event, const struct credentials *user)
{
    return event->owner.uid == user->uid && (user->root || !event->owner.root);
}

enum access event_access(const struct caller *caller, const struct event *event)
{
    if (caller->user.root || event_is_owned_by(event, &caller->user))
        return ACCESS_FULL;
    return caller->reader && !event->has_breakpoint ? ACCESS_COUNTS : ACCESS_NONE;
}

bool event_is_removed(const struct event *event)
{
    return event->removed;
}

int event_refusal(const struct event *event)
{
    /* Tools would take these for a missing path or call, and FUSE cannot carry kernel-only ones. */
    bool misleading = event->error == ENOENT || event->error == ENOSYS || event->error > EHWPOISON;
    return misleading ? EOPNOTSUPP : event->error;
}

uid_t event_owner(const struct event *event)
{
    return event->owner.uid;
}

const struct spec *event_spec(const struct event *event)
{
    return event->spec;
}

#include "commands.h"

#include "row.h"

#include <errno.h>
#include <unistd.h>

/* One kept sample is enough for an event that is closed at once. */
static const struct registry_options options = {.keep = 1, .retain_seconds = -1};

static int explain_event(const struct caller *caller, struct event *event, struct text *out)
{
    SCOPED_EXPERIMENT experiment = {.opener = OPENER_FOR(&caller->user)};
    int result = target_begin_mkdir(event->target, event->account, &experiment.scope);
    if (!result)
        result = event_open(event, &experiment);
    if ((!result || event->error) && definition_share(event) == 0) {
        const struct subject subject = {caller, event->target, event, WHOLE_GROUP};
        pthread_mutex_lock(&registry_lock);
        out->error = twins_add(event);
        pthread_mutex_unlock(&registry_lock);
        write_error(&subject, out);
        write_info(&subject, out);
        pthread_mutex_lock(&registry_lock);
        twins_remove(event);
        pthread_mutex_unlock(&registry_lock);
    }
    event_release(event);
    target_end_mkdir(event->target, &experiment.scope);
    return result;
}

int explain_live(const char *name, enum target_kind kind, struct text *out)
{
    struct caller caller = {.user = {.uid = geteuid(), .gid = getegid()}, .tid = getpid()};
    int result = helpers_init();
    if (!result)
        result = registry_init(&options);
    if (result)
        return result;
    /* There is no one else to act for: this process opens with whatever rights it has. */
    caller.user.root = caller.user.uid == 0;

    SCOPED_TEXT number = {0};
    text_add_decimal(&number, (unsigned)caller.tid);
    struct target *target = NULL;
    result = target_find(&caller, kind, text_string(&number), &target);
    if (result)
        return result;
    struct account *account = account_of(&caller.user);
    struct event *event = account ? event_new(&caller.user, account, target, name) : NULL;
    result = event ? explain_event(&caller, event, out) : -ENOMEM;
    if (event)
        event_put(event);
    target_put(target);
    return result;
}

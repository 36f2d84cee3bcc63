/* The commands of a `control` file. */
#include "model.h"

#include "contents.h"
#include "slow.h"

#include <errno.h>
#include <strings.h>

enum {
    QUOTED_INPUT_LIMIT = 64
};

static const struct command {
    const char *name;
    int (*run)(struct counter *counter);
} commands[] = {{"stop", counter_stop}, {"start", counter_start}, {"reset", counter_reset}};

static const char separators[] = " \t\r\n";

/* Moves `at` past the next word. Returns NULL at the end, and for a word that is no command. */
static const struct command *next_command(const char **at)
{
    *at += strspn(*at, separators);
    size_t length = strcspn(*at, separators);
    for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
        if (length == strlen(commands[i].name) && !strncasecmp(*at, commands[i].name, length)) {
            *at += length;
            return &commands[i];
        }
    }
    return NULL;
}

static int refuse_armed(const struct caller *caller, const struct event *event)
{
    report_finding(&caller->user, event->target, event->name, EBUSY,
                   (struct finding){.cause = "armed",
                                    .why = "The kernel starts an :onexec event at the exec, "
                                           "whatever was asked before it.",
                                    .evidence = "the target has not called exec since mkdir",
                                    .fix = "stop it after the exec, or rmdir it",
                                    .source = "perf_event_open(2), enable_on_exec"});
    return -EBUSY;
}

static int run_commands(const struct caller *caller, struct event *event, const char *input,
                        bool *unsettled)
{
    slow_lock(&event->lock);
    int result = event->removed ? -ENOENT : -event_refusal(event);
    if (!result && event->spec->onexec)
        event_refresh(event);
    for (const struct command *command = NULL; !result && (command = next_command(&input));) {
        if (command->run == counter_stop && event_is_armed(event))
            result = refuse_armed(caller, event);
        else
            result = command->run(&event->counter);
        event->run = registry_next_serial();
    }
    *unsettled |= event->counter.unsettled;
    pthread_mutex_unlock(&event->lock);
    return result;
}

/* One wait serves them all, so that they start as close together as they stop. */
static int run_on_events(const struct caller *caller, struct event *const *events, size_t count,
                         const char *input)
{
    int first_error = 0;
    bool unsettled = false;
    for (size_t i = 0; i < count; i++) {
        int result = run_commands(caller, events[i], input, &unsettled);
        /* One that has been removed meanwhile needs nothing done. */
        if (!first_error && result != -ENOENT)
            first_error = result;
    }
    if (unsettled)
        counters_await_clones();
    for (size_t i = 0; unsettled && i < count; i++) {
        pthread_mutex_lock(&events[i]->lock);
        /* Sweeps must not take what they last read for current. */
        events[i]->run = registry_next_serial();
        int result = counter_settle(&events[i]->counter);
        pthread_mutex_unlock(&events[i]->lock);
        first_error = first_error ? first_error : result;
    }
    return first_error;
}

static bool is_open_for(const struct event *event, const void *user)
{
    return !event->error && event_is_owned_by(event, user);
}

static int run_on_target(const struct subject *subject, const char *input)
{
    slow_work_ahead();
    struct event_list list = {0};
    int result = registry_collect(subject->target, is_open_for, &subject->caller->user, &list);
    if (!result)
        result = run_on_events(subject->caller, list.events, list.count, input);
    event_list_free(&list);
    return result;
}

static int refuse_input(const struct subject *subject, const char *rest)
{
    SCOPED_TEXT evidence = {0};
    text_printf(&evidence, "control was given \"%.*s\"", QUOTED_INPUT_LIMIT, rest);
    report_finding(&subject->caller->user, subject->target,
                   subject->event ? subject->event->name : NULL, EINVAL,
                   (struct finding){.cause = "unknown-command",
                                    .why = "That is no command, so nothing was done.",
                                    .evidence = text_string(&evidence),
                                    .fix = "write stop, start or reset",
                                    .source = "pmufs(5)"});
    return -EINVAL;
}

int run_control(const struct subject *subject, const char *input, size_t size)
{
    SCOPED_TEXT copy = {0};
    text_add_bytes(&copy, input, size);
    if (copy.error)
        return copy.error;
    text_drop_bom(&copy);
    const char *words = text_string(&copy);
    const char *rest = words;
    while (next_command(&rest))
        continue;
    if (rest != words + copy.length)
        return refuse_input(subject, rest);
    if (!subject->event)
        return run_on_target(subject, words);
    return subject->event->removed ? -ENOENT
                                   : run_on_events(subject->caller, &subject->event, 1, words);
}

int write_control_usage(const struct subject *subject, struct text *out)
{
    (void)subject;
    text_add(out, "# write stop, start or reset\n");
    return 0;
}

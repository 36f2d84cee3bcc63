#include "group.h"

#include "hash.h"
#include "memory_access.h"
#include "presets.h"
#include "resolve.h"
#include "spread.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

static int refuse_modifier(struct request *request, const char *why, const char *fix)
{
    return REFUSE(request, .cause = "unsupported-modifier", .why = why, .fix = fix);
}

static int check_characters(struct request *request, const char *name)
{
    struct finding finding = {.cause = "unknown-event",
                              .fix = "name an event, such as cycles; ls /pmu/events/* lists them"};
    if (strlen(request->name) > NAME_MAX) {
        finding.why = "The name is longer than the 255 bytes that a directory's name can be.";
        finding.evidence = say(request, "it has %zu bytes", strlen(request->name));
    } else if (strpbrk(name, "/{")) {
        SCOPED_TEXT directory = {0};
        finding.why = "perf's slashes and braces cannot be used in the name of a directory.";
        if (spec_directory_name(name, &directory))
            finding.fix = say(request, "write %s", request_keep(request, &directory));
    } else {
        while (isgraph((unsigned char)*name))
            name++;
        if (!*name)
            return 0;
        finding.why = say(request,
                          "No event's name has the byte 0x%02x: names are printable ASCII with no "
                          "blanks.",
                          (unsigned char)*name);
    }
    return request_refuse(request, finding);
}

/* Returns 0, NOT_FOUND or -EINVAL. */
static int take_whole_modifier(struct request *request, struct group *group, const char *word)
{
    struct term term = term_of(request, word);
    if (same_word(term.key, "tag")) {
        if (term.value && *term.value)
            return 0;
        return refuse_modifier(request, ":tag needs a word.", "write :tag=WORD");
    }
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"onexec", &group->onexec}, {"stopped", &group->stopped}, {"nofork", &group->nofork}};
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++) {
        if (!same_word(term.key, flags[i].name))
            continue;
        if (term.value)
            return refuse_modifier(request, say(request, ":%s takes no value.", flags[i].name),
                                   say(request, "write :%s, or leave it out", flags[i].name));
        *flags[i].flag = true;
        return 0;
    }
    return NOT_FOUND;
}

/* Takes the modifiers of the whole out of `name`. */
static int strip_whole_modifiers(struct request *request, struct group *group, const char **name)
{
    const char *at = *name + strcspn(*name, ":,");
    if (!*at)
        return 0;
    SCOPED_TEXT kept = {0};
    if (starts_with(at, "::"))
        at += strlen("::") + strcspn(at + strlen("::"), ":,");
    text_add_bytes(&kept, *name, (size_t)(at - *name));
    while (*at) {
        size_t length = strcspn(at + 1, ":,");
        int result = take_whole_modifier(request, group, request_copy(request, at + 1, length));
        if (result < 0)
            return result;
        if (result == NOT_FOUND)
            text_add_bytes(&kept, at, length + 1);
        at += length + 1;
    }
    *name = request_keep(request, &kept);
    return 0;
}

static int check_whole_modifiers(struct request *request, const struct group *group)
{
    if (group->onexec && group->stopped)
        return refuse_modifier(request,
                               ":onexec starts the event at the next exec and :stopped waits for "
                               "`start`, so they exclude each other.",
                               "keep one of them");
    if (request->any_target)
        return 0;
    if (group->onexec && !target_kind_is_task(request->kind))
        return refuse_modifier(request,
                               ":onexec waits for a task's exec, and this target is not a process "
                               "or thread.",
                               "use :stopped, and write `start` to the event's control file");
    if (group->nofork && request->kind != TARGET_PROCESS)
        return refuse_modifier(request,
                               ":nofork leaves out a process's children, and this target is not a "
                               "process.",
                               "drop :nofork");
    return 0;
}

const char *group_identity(struct request *request, const char *name)
{
    char *identity = request_alloc(request, strlen(name) + 1);
    for (size_t i = 0; identity && name[i]; i++)
        identity[i] = (char)(name[i] == '.' || name[i] == ',' ? ':' : tolower(name[i]));
    return identity ? identity : "";
}

static int list_members(struct request *request, struct group *group, const char *name,
                        struct words *members)
{
    struct words parts = words_split(request, name, "+");
    group->named = parts.count > 1 || *name == '@';
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        int result = strip_whole_modifiers(request, group, &part);
        if (result)
            return result;
        if (!*part)
            return REFUSE(request, .cause = "unknown-event",
                          .why = group->named ? "A member of the group has no name."
                                              : "The name is empty.",
                          .fix = "name an event, or several with + between them");
        if (*part == '@')
            result = presets_expand(request, part, members);
        else
            words_add(request, members, part);
        if (result)
            return result;
    }
    return 0;
}

static int check_repeats(struct request *request, const struct words *members)
{
    struct words identities = {0};
    for (size_t i = 0; i < members->count && members->count > 1; i++) {
        const char *identity = group_identity(request, members->items[i]);
        if (words_find(&identities, identity))
            return REFUSE(request, .cause = "repeated-member",
                          .why = say(request, "%s is in the group twice.", members->items[i]),
                          .evidence =
                              say(request, "the members are %s", words_list(request, members)),
                          .fix = "name it once");
        words_add(request, &identities, identity);
    }
    return 0;
}

static int add_event(struct request *request, struct group *group, const char *name)
{
    struct event *event = request_alloc(request, sizeof *event);
    if (!event)
        return -ENOMEM;
    event->name = name;
    DL_APPEND(group->events, event);
    return resolve_event(request, event);
}

int group_resolve(struct request *request, struct group *group)
{
    const char *name = trimmed(request, request->name);
    struct words members = {0};
    int result = check_characters(request, name);
    if (!result)
        result = list_members(request, group, name, &members);
    if (!result)
        result = check_repeats(request, &members);
    for (size_t i = 0; i < members.count && !result; i++)
        result = add_event(request, group, members.items[i]);
    if (!result)
        result = check_whole_modifiers(request, group);
    if (!result)
        result = memory_access_add_leader(request, &group->events);
    if (!result)
        result = spread_group(request, group);
    return request->shortage ? request->shortage : result;
}

/* perf's spellings that a directory cannot have, turned into ours. */
#include "words.h"

/* "mem:0x1000/8:w" */
static const char *respell_breakpoint(struct request *request, const char *event, const char *slash)
{
    int length = (int)strcspn(slash + 1, ":");
    return say(request, "%.*s%s:len=%.*s", (int)(slash - event), event, slash + 1 + length, length,
               slash + 1);
}

/* "cpu/event=0x3c,name=mine/u", or "cycles/period=1000/". NULL if it is neither. */
static const char *respell_terms(struct request *request, const char *event)
{
    struct words parts = words_split(request, event, "/");
    if (parts.count != 3 || !*parts.items[0])
        return NULL;
    struct words terms = words_split(request, parts.items[1], ",");
    struct words kept = {0};
    const char *modifiers = "";
    for (size_t i = 0; i < terms.count; i++) {
        const char *word = trimmed(request, terms.items[i]);
        struct term term = term_of(request, word);
        if (term.value && same_word(term.key, "name"))
            modifiers = say(request, "%s:tag=%s", modifiers, term.value);
        else if (same_word(term.key, "period") || same_word(term.key, "freq"))
            modifiers = say(request, "%s:%s", modifiers, word);
        else if (same_word(word, "call-graph=fp"))
            modifiers = say(request, "%s:stack", modifiers);
        else if (*word)
            words_add(request, &kept, word);
    }
    const char *letters = parts.items[2];
    return say(request, "%s%s%s%s%s%s", parts.items[0], kept.count ? "::" : "",
               words_join(request, &kept, ","), modifiers, *letters && *letters != ':' ? ":" : "",
               letters);
}

static const char *respell_event(struct request *request, const char *event)
{
    const char *slash = strchr(event, '/');
    if (!slash)
        return event;
    if (starts_with(event, "mem:") && !strchr(slash + 1, '/'))
        return respell_breakpoint(request, event, slash);
    return respell_terms(request, event);
}

/* Up to the next comma or plus sign that is not between a pair of slashes. */
static size_t event_length(const char *list)
{
    bool in_terms = false;
    bool has_terms = !starts_with(list, "mem:");
    size_t length = 0;
    for (; list[length] && (in_terms || !strchr(",+", list[length])); length++)
        if (has_terms && list[length] == '/')
            in_terms = !in_terms;
    return length;
}

static const char *respell_list(struct request *request, const char *list, const char *modifiers)
{
    struct words members = {0};
    for (;; list++) {
        size_t length = event_length(list);
        const char *member =
            respell_event(request, trimmed(request, request_copy(request, list, length)));
        if (!member)
            return NULL;
        words_add(request, &members, say(request, "%s%s", member, modifiers));
        list += length;
        if (!*list)
            return words_join(request, &members, "+");
    }
}

bool spec_directory_name(const char *name, struct text *out)
{
    struct request request = {.name = name};
    const char *list = trimmed(&request, name);
    const char *brace = strrchr(list, '}');
    const char *directory = NULL;
    if (*list == '{' && brace)
        directory = respell_list(
            &request, request_copy(&request, list + 1, (size_t)(brace - list - 1)), brace + 1);
    else if (strchr(list, '/'))
        directory = respell_list(&request, list, "");
    bool respelt = directory && !strpbrk(directory, "/{}");
    text_add(out, respelt ? directory : name);
    if (request_end(&request, 0))
        out->error = request.shortage;
    return respelt || out->error;
}

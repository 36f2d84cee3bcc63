#include "experiment.h"

#include <errno.h>

static const struct {
    const char *word;
    enum modifier_kind kind;
} modifier_words[] = {
    {"u", MODIFIER_MODE},
    {"k", MODIFIER_MODE},
    {"h", MODIFIER_MODE},
    {"mg", MODIFIER_GUEST},
    {"mh", MODIFIER_GUEST},
    {"precise", MODIFIER_PRECISION},
    {"period", MODIFIER_RATE},
    {"freq", MODIFIER_RATE},
    {"stack", MODIFIER_STACK},
    {"addr", MODIFIER_ADDRESS},
    {"hw_smpl", MODIFIER_PRECISION},
    {"t", MODIFIER_ANY_THREAD},
};

static unsigned kind_of_word(const char *word, size_t length)
{
    size_t key_length = strcspn(word, "=:,");
    /* ANY is also a unit mask; only the sysfs field has a value. */
    if (length > strlen("any=") && strncasecmp(word, "any=", strlen("any=")) == 0)
        return MODIFIER_ANY_THREAD;
    for (size_t i = 0; i < ARRAY_LENGTH(modifier_words); i++)
        if (strlen(modifier_words[i].word) == key_length &&
            strncasecmp(word, modifier_words[i].word, key_length) == 0)
            return modifier_words[i].kind;
    return 0;
}

/* `word` starts with its separator. perf's letters may be run together, as in ":upp". */
static void keep_word(const char *word, size_t length, unsigned drop, struct text *out)
{
    if (length == 1 || strspn(word + 1, "ukp") != length - 1) {
        if (!(kind_of_word(word + 1, length - 1) & drop))
            text_add_bytes(out, word, length);
        return;
    }
    size_t start = out->length;
    for (size_t i = 1; i < length; i++) {
        if (drop & (word[i] == 'p' ? MODIFIER_PRECISION : MODIFIER_MODE))
            continue;
        if (out->length == start)
            text_add_char(out, *word);
        text_add_char(out, word[i]);
    }
}

static void change_name(const char *name, const struct change *change, struct text *out)
{
    size_t length = strcspn(name, ":,");
    text_add_bytes(out, name, length);
    for (name += length; *name; name += length) {
        length = 1 + strcspn(name + 1, ":,");
        keep_word(name, length, change->drop, out);
    }
    text_add(out, change->add);
}

/* A change of mode goes to every member, since the limits on modes hold for them all. */
static void change_group(const struct inquiry *inquiry, const struct change *change,
                         struct text *out)
{
    const struct spec *spec = inquiry->attempt->spec;
    for (size_t i = 0; i < spec->member_count; i++) {
        if (spec->members[i].hidden)
            continue;
        if (out->length)
            text_add_char(out, '+');
        if (i == inquiry->member || change->drop == MODIFIER_MODE)
            change_name(spec->members[i].name, change, out);
        else
            text_add(out, spec->members[i].name);
    }
    text_printf(out, "%s%s%s", spec->onexec ? ":onexec" : "", spec->stopped ? ":stopped" : "",
                spec->nofork ? ":nofork" : "");
}

/* Closing a tracepoint waits for an RCU grace period, far longer than a refusal may take. */
static bool is_slow_to_close(const struct spec *spec)
{
    for (size_t i = 0; i < spec->member_count; i++)
        if (spec->variants[0].attrs[i].type == PERF_TYPE_TRACEPOINT)
            return true;
    return false;
}

static enum trial try_spec(const struct prober *prober, struct spec *spec)
{
    if (!prober || is_slow_to_close(spec))
        return TRIAL_NOT_RUN;
    int result = prober->try_open(prober->context, spec, false);
    if (result == -EACCES && spec_restrict_to_user(spec))
        result = prober->try_open(prober->context, spec, false);
    return result ? TRIAL_REFUSED : TRIAL_OPENED;
}

enum trial experiment_try_name(const struct attempt *attempt, const char *name)
{
    struct findings ignored = {0};
    struct spec *spec = NULL;
    enum trial trial = TRIAL_REFUSED;
    if (!spec_resolve(attempt->host, name, attempt->kind, &spec, &ignored)) {
        trial = try_spec(attempt->prober, spec);
        spec_free(spec);
    }
    findings_free(&ignored);
    return trial;
}

static enum trial try_and_advise(const struct attempt *attempt, struct text *name,
                                 struct draft *draft)
{
    if (name->error || strcmp(text_string(name), attempt->spec->name) == 0)
        return TRIAL_REFUSED;
    enum trial trial = experiment_try_name(attempt, text_string(name));
    if (trial == TRIAL_OPENED)
        draft_advise(draft, "This opens here: %s", text_string(name));
    else if (trial == TRIAL_NOT_RUN)
        draft_advise(draft, "Try: %s", text_string(name));
    return trial;
}

bool experiment_try_change(const struct inquiry *inquiry, const struct change *change,
                           struct draft *draft)
{
    const struct spec *spec = inquiry->attempt->spec;
    const char *own_name = spec->group ? spec->members[inquiry->member].name : spec->name;
    SCOPED_TEXT alone = {0};
    change_name(own_name, change, &alone);
    if (strcmp(text_string(&alone), own_name) == 0)
        return false;
    if (spec->group) {
        SCOPED_TEXT group = {0};
        change_group(inquiry, change, &group);
        enum trial trial = try_and_advise(inquiry->attempt, &group, draft);
        if (trial != TRIAL_REFUSED)
            return trial == TRIAL_OPENED;
        /* If it opens alone as it is, then opening alone with the change proves nothing. */
        if (experiment_try_name(inquiry->attempt, own_name) == TRIAL_OPENED)
            return false;
    }
    return try_and_advise(inquiry->attempt, &alone, draft) == TRIAL_OPENED;
}

int experiment_try_dummy(const struct attempt *attempt, bool kernel_mode, bool on_self)
{
    char name[] = "dummy";
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .exclude_kernel = !kernel_mode,
        .exclude_hv = 1,
    };
    struct member member = {.name = name, .identity = name, .resolved = name, .scale = 1};
    struct variant variant = {.attrs = &attr};
    struct spec spec = {
        .name = name,
        .member_count = 1,
        .members = &member,
        .variant_count = 1,
        .variants = &variant,
    };
    return attempt->prober->try_open(attempt->prober->context, &spec, on_self);
}

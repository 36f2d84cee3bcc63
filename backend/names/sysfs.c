#include "sysfs.h"

#include "field.h"
#include "files.h"
#include "generic.h"
#include "nearest.h"
#include "pmus.h"
#include "raw.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A field that the name sets. */
struct setting {
    const char *name;
    struct field field;
    uint64_t value;
    struct setting *next;
};

/* The terms of a name, as one PMU reads them. */
struct reading {
    const char *pmu;
    const char *alias;
    const char *alias_terms;
    struct words fields;   /* those that the name sets */
    struct words settings; /* "field=value" for each of them */
    struct setting *values;
    struct modifiers *modifiers;
    struct perf_event_attr attr;
};

static const char trace_fix[] = "record its trace with perf record";
static const char probe_fix[] = "define the probe in tracefs (kprobe_events or uprobe_events), "
                                "and count it as the tracepoint GROUP:NAME";

static const struct {
    const char *kind;
    const char *why;
    const char *fix;
} unusable_pmus[] = {
    {"kprobe", "takes a pointer into the caller's memory, which a name cannot give", probe_fix},
    {"uprobe", "takes a pointer into the caller's memory, which a name cannot give", probe_fix},
    {"breakpoint", "has a form of name of its own", "write mem:0xADDRESS:w"},
    {"intel_pt", "writes a trace and counts nothing", trace_fix},
    {"intel_bts", "writes a trace and counts nothing", trace_fix},
    {"arm_spe", "writes a trace and counts nothing", trace_fix},
    {"cs_etm", "writes a trace and counts nothing", trace_fix},
};

static int check_usable(struct request *request, const char *pmu)
{
    const char *kind = pmus_kind(request, pmu);
    for (size_t i = 0; i < ARRAY_LENGTH(unusable_pmus); i++)
        if (same_word(kind, unusable_pmus[i].kind))
            return REFUSE(request, .cause = "unsupported-pmu",
                          .why = say(request, "The %s PMU %s.", pmu, unusable_pmus[i].why),
                          .fix = unusable_pmus[i].fix);
    return 0;
}

const char *sysfs_describe(struct request *request, const char *pmu)
{
    struct words aliases = pmus_aliases(request, pmu);
    struct words fields = pmus_fields(request, pmu);
    return say(request, "%s has the aliases: %s; and the fields: %s", pmu,
               words_list(request, &aliases), words_list(request, &fields));
}

/* Returns 0, NOT_FOUND or -EINVAL, and sets `name` to the field's own spelling. */
static int find_field(struct request *request, const char *pmu, const char **name,
                      struct field *field)
{
    const char *directory = pmus_path(request, pmu, "format");
    const char *format = NULL;
    if (files_read_entry(request, directory, name, &format))
        return field_parse(*name, field) ? 0 : NOT_FOUND;
    if (field_parse(format, field))
        return 0;
    if (starts_with(format, "config3:"))
        return REFUSE(
            request, .cause = "unknown-field",
            .why = say(request, "The field %s is in config3, which pmufs does not set.", *name),
            .fix = "leave the field out");
    return files_refuse_broken(request, say(request, "%s/%s", directory, *name), format);
}

static int set_field(struct request *request, struct reading *reading, const struct field *field,
                     struct term term)
{
    uint64_t value = 1;
    uint64_t largest = field_largest_value(field);
    if (term.value && (!parse_number(term.value, &value) || value > largest))
        return REFUSE(
            request, .cause = "bad-value",
            .why = say(request, "'%s' is not a number that fits the field %s of %s.", term.value,
                       term.key, reading->pmu),
            .evidence =
                say(request, "%s is %d bits wide", term.key, __builtin_popcountll(field->bits)),
            .fix = say(request, "give %s a value from 0 to 0x%" PRIx64, term.key, largest));
    for (const struct setting *other = reading->values; other; other = other->next) {
        if (same_word(other->name, term.key)
                ? other->value != value
                : field_clashes(&other->field, other->value, field, value))
            return REFUSE(request, .cause = "bad-value",
                          .why = say(request,
                                     "%s=0x%" PRIx64 " and %s=0x%" PRIx64
                                     " give the same bits different values.",
                                     other->name, other->value, term.key, value),
                          .fix = "keep one of them");
    }
    struct setting *setting = request_alloc(request, sizeof *setting);
    if (!setting)
        return -ENOMEM;
    *setting = (struct setting){term.key, *field, value, reading->values};
    reading->values = setting;
    words_add_once(request, &reading->fields, term.key);
    words_add_once(request, &reading->settings, say(request, "%s=0x%" PRIx64, term.key, value));
    field_store(field, value, &reading->attr);
    return 0;
}

static int take_alias(struct request *request, struct reading *reading, const char *alias)
{
    const char *terms = NULL;
    if (!pmus_read_alias(request, reading->pmu, &alias, &terms))
        return NOT_FOUND;
    if (reading->alias)
        return REFUSE(
            request, .cause = "unknown-event",
            .why = say(request, "One event cannot be both %s and %s.", reading->alias, alias),
            .fix = say(request, "count them as a group: %s::%s+%s::%s", reading->pmu,
                       reading->alias, reading->pmu, alias));
    reading->alias = alias;
    reading->alias_terms = terms;
    return 0;
}

static int refuse_term(struct request *request, const struct reading *reading, struct term term)
{
    /* In "event=WORD" it is the word that was meant as an alias. */
    uint64_t number = 0;
    if (term.value && same_word(term.key, "event") && !parse_number(term.value, &number))
        term = (struct term){.key = term.value};
    if (!*term.key && !reading->alias && !reading->fields.count)
        return REFUSE(
            request, .cause = "unknown-event",
            .why =
                say(request, "%s is a PMU, and the name gives none of its events.", reading->pmu),
            .evidence = sysfs_describe(request, reading->pmu),
            .fix = say(request, "write %s::ALIAS or %s::FIELD=VALUE; perf's %s// is %s::config=0",
                       reading->pmu, reading->pmu, reading->pmu, reading->pmu));
    bool is_field = term.value || reading->alias || reading->fields.count;
    struct words names =
        is_field ? pmus_fields(request, reading->pmu) : pmus_aliases(request, reading->pmu);
    if (is_field)
        modifiers_add_names(request, &names);
    return REFUSE(request, .cause = is_field ? "unknown-field" : "unknown-event",
                  .why = say(request, "The PMU %s has no %s '%s'.", reading->pmu,
                             is_field ? "field or modifier" : "event", term.key),
                  .evidence = sysfs_describe(request, reading->pmu),
                  .fix = say(request, "%sWrite %s::ALIAS or %s::FIELD=VALUE,FIELD=VALUE",
                             suggest(request, &names, term.key), reading->pmu, reading->pmu),
                  .source = say(request, "/" HOST_PMUS "/%s", reading->pmu));
}

static int take_raw_code(struct request *request, struct reading *reading, const char *word)
{
    uint64_t code = 0;
    int result = raw_parse(request, word, &code);
    if (result)
        return result;
    return set_field(request, reading, &(struct field){.bits = UINT64_MAX},
                     (struct term){"config", say(request, "%" PRIu64, code)});
}

static int take_word(struct request *request, struct reading *reading, const char *word)
{
    struct term term = term_of(request, word);
    uint64_t number = 0;
    int result = NOT_FOUND;
    if (!term.value)
        result = take_alias(request, reading, word);
    else if (same_word(term.key, "event") && !parse_number(term.value, &number))
        result = take_alias(request, reading, term.value);
    if (result != NOT_FOUND)
        return result;

    struct field field;
    result = find_field(request, reading->pmu, &term.key, &field);
    if (!result)
        return set_field(request, reading, &field, term);
    if (result == NOT_FOUND)
        result = modifiers_take(request, reading->modifiers, word);
    if (result == NOT_FOUND)
        result = take_raw_code(request, reading, word);
    return result == NOT_FOUND ? refuse_term(request, reading, term) : result;
}

static const char *alias_path(struct request *request, const struct reading *reading,
                              const char *suffix)
{
    return pmus_path(request, reading->pmu, say(request, "events/%s%s", reading->alias, suffix));
}

/* Sets the alias's fields, but for those that the name has set itself, under any name. */
static int expand_alias(struct request *request, struct reading *reading)
{
    const struct perf_event_attr named = reading->attr;
    struct words words = words_split(request, reading->alias_terms, ",");
    for (size_t i = 0; i < words.count; i++) {
        struct term term = term_of(request, trimmed(request, words.items[i]));
        if (words_find(&reading->fields, term.key))
            continue;
        if (term.value && strcmp(term.value, "?") == 0)
            return REFUSE(
                request, .cause = "missing-field",
                .why = say(request, "%s needs a value for its field %s.", reading->alias, term.key),
                .evidence = say(request, "the alias is %.200s", reading->alias_terms),
                .fix =
                    say(request, "write %s::%s,%s=VALUE", reading->pmu, reading->alias, term.key));
        struct field field;
        uint64_t value = 1;
        int result = find_field(request, reading->pmu, &term.key, &field);
        if (result < 0)
            return result;
        if (result || (term.value && !parse_number(term.value, &value)) ||
            value > field_largest_value(&field))
            return files_refuse_broken(request, alias_path(request, reading, ""),
                                       reading->alias_terms);
        if (!field_bits_in(&field, &named))
            field_store(&field, value, &reading->attr);
    }
    return 0;
}

int sysfs_encode_alias(struct request *request, const char *pmu, const char *alias,
                       struct perf_event_attr *attr)
{
    struct reading reading = {.pmu = pmu};
    int result = take_alias(request, &reading, alias);
    if (!result)
        result = expand_alias(request, &reading);
    *attr = reading.attr;
    return result;
}

static int read_scale(struct request *request, const struct reading *reading, struct event *event)
{
    const char *content = NULL;
    if (!files_read(request, alias_path(request, reading, ".unit"), &content) && *content)
        event->unit = content;
    const char *path = alias_path(request, reading, ".scale");
    if (files_read(request, path, &content) == -ENOENT)
        return 0;
    char *end = NULL;
    event->scale = strtod(content, &end);
    if (*end || !isfinite(event->scale) || event->scale <= 0)
        return files_refuse_broken(request, path, content);
    return 0;
}

/* What all units share is taken from the first. */
static int describe_event(struct request *request, const struct reading *reading, const char *pmu,
                          struct event *event)
{
    const char *settings = words_join(request, &reading->settings, ",");
    const char *alias = reading->alias ? reading->alias : "";
    event->resolved =
        say(request, "%s%s%s%s", pmu, alias, *alias && *settings ? "," : "", settings);
    event->memory_access = words_find(&reading->fields, "ldlat") || same_word(alias, "mem-loads") ||
                           same_word(alias, "mem-stores");
    if (!reading->alias)
        return 0;
    struct generic generic;
    if (!*settings)
        event->role = generic_find(request, alias, &generic) ? generic.name : alias;
    return read_scale(request, reading, event);
}

static int read_terms(struct request *request, struct reading *reading, const struct words *words)
{
    int result = check_usable(request, reading->pmu);
    for (size_t i = 0; i < words->count && !result; i++)
        result = take_word(request, reading, words->items[i]);
    if (result)
        return result;
    if (reading->alias)
        return expand_alias(request, reading);
    return reading->fields.count ? 0 : refuse_term(request, reading, (struct term){.key = ""});
}

/* What stands before the terms in the resolved name: nothing for several core types. */
static const char *prefix_of(struct request *request, const struct words *units)
{
    const char *first = units->items[0];
    if (units->count == 1)
        return say(request, "%s::", first);
    const char *kind = pmus_kind(request, first);
    return same_word(kind, pmus_kind(request, units->items[1])) ? say(request, "%s::", kind) : "";
}

int sysfs_resolve(struct request *request, const struct words *units, const char *terms,
                  struct event *event)
{
    struct words words = words_split(request, terms, ",:");
    for (size_t i = 0; i < units->count; i++) {
        struct reading reading = {.pmu = units->items[i], .modifiers = &event->modifiers};
        int result = read_terms(request, &reading, &words);
        if (!result && i == 0)
            result = describe_event(request, &reading, prefix_of(request, units), event);
        if (!result)
            result = pmus_encode(request, event, reading.pmu, &reading.attr);
        if (result)
            return result;
        if (event_is_misplaced(request, event))
            break;
    }
    return 0;
}

static struct words having_alias(struct request *request, const struct words *pmus,
                                 const char *alias)
{
    struct words having = {0};
    for (size_t i = 0; i < pmus->count; i++) {
        const char *terms = NULL;
        if (pmus_read_alias(request, pmus->items[i], &alias, &terms))
            words_add(request, &having, pmus->items[i]);
    }
    return having;
}

int sysfs_resolve_alias(struct request *request, const char *name, struct event *event)
{
    const char *alias = request_copy(request, name, strcspn(name, ",:"));
    if (!files_is_entry_name(alias) || !pmus_is_alias_name(alias))
        return NOT_FOUND;
    struct words cores = pmus_cores(request);
    struct words units = having_alias(request, &cores, alias);
    if (units.count)
        return sysfs_resolve(request, &units, name, event);

    struct words pmus = pmus_list(request);
    struct words firsts = pmus_first_units(request, &pmus);
    struct words kinds = having_alias(request, &firsts, alias);
    for (size_t i = 0; i < kinds.count; i++)
        kinds.items[i] = pmus_kind(request, kinds.items[i]);
    if (kinds.count > 1)
        return REFUSE(request, .cause = "unknown-event",
                      .why = say(request, "Several PMUs have an event '%s'.", alias),
                      .evidence = say(request, "it is in %s", words_list(request, &kinds)),
                      .fix = say(request, "name the PMU, as in %s::%s", kinds.items[0], name));
    if (kinds.count)
        units = pmus_match(request, &pmus, kinds.items[0]);
    return units.count ? sysfs_resolve(request, &units, name, event) : NOT_FOUND;
}

#include "native.h"

#include "corrections.h"
#include "nearest.h"
#include "pmus.h"
#include "raw.h"
#include "tables.h"

#include <errno.h>
#include <inttypes.h>

#define SEPARATORS ":."

enum {
    WORD_LIMIT = 48
};

/* The kernel gives RAPL's energy in units of 2^-32 J. */
#define JOULES_PER_COUNT 0x1p-32

/* For events to which libpfm4 gives no default; OProfile chose these. "" is any event. */
static const struct {
    const char *event;
    const char *mask;
} default_masks[] = {
    {"MEM_UOPS_RETIRED", "ALL_LOADS"},
    {"MEM_UOP_RETIRED", "ALL_LOADS"},
    {"L2_LINES_OUT", "DEMAND_CLEAN"},
    {"", "ANY"},
    {"", "ALL"},
};

/* Two names for one mask, of which most of libpfm4's tables have only one. */
static const char *const latency_masks[] = {"LATENCY_ABOVE_THRESHOLD", "LOAD_LATENCY"};

/* A name, sorted into what libpfm4 is to see of it. */
struct reading {
    struct table_event found;
    const char *typed; /* the event's name, which may be an alias that implies masks */
    struct words masks;
    struct words settings;
};

struct words native_attribute_names(struct request *request, const struct table_event *event,
                                    bool masks)
{
    struct words names = {0};
    for (size_t i = 0; i < event->attribute_count; i++)
        if (event->attributes[i].is_mask == masks)
            words_add(request, &names, event->attributes[i].name);
    return names;
}

static const struct attribute *find_attribute(const struct table_event *event, const char *name,
                                              bool mask)
{
    for (size_t i = 0; i < event->attribute_count; i++) {
        const struct attribute *attribute = &event->attributes[i];
        bool exact = !mask && !attribute->name[1];
        if (attribute->is_mask == mask &&
            (exact ? strcmp(attribute->name, name) == 0 : same_word(attribute->name, name)))
            return attribute;
    }
    return NULL;
}

static const struct attribute *find_mask(const struct table_event *event, const char *name)
{
    const struct attribute *mask = find_attribute(event, name, true);
    for (size_t i = 0; i < ARRAY_LENGTH(latency_masks) && !mask; i++)
        if (same_word(name, latency_masks[i]))
            mask = find_attribute(event, latency_masks[1 - i], true);
    return mask;
}

static const char *table_source(struct request *request, const struct table *table)
{
    return say(request, "libpfm4's table %s (%s)", table->name, table->description);
}

static const char *mask_evidence(struct request *request, const struct table_event *event)
{
    struct words masks = native_attribute_names(request, event, true);
    return say(request, "the masks of %s on %s: %s", event->name, event->table->name,
               words_list(request, &masks));
}

static int refuse_word(struct request *request, const struct reading *reading, const char *word)
{
    const struct table_event *found = &reading->found;
    struct words masks = native_attribute_names(request, found, true);
    struct words own = native_attribute_names(request, found, false);
    if (!masks.count || !*word || strchr(word, '=') || modifiers_is_of_the_whole(word))
        return modifiers_refuse(request, word, &own);
    const char *first = masks.items[0];
    modifiers_add_names(request, &masks);
    struct words nearest = nearest_names(request, &masks, word);
    return REFUSE(
        request, .cause = "unknown-event",
        .why = say(request, "%s has no unit mask or modifier '%s' on this CPU.", found->name, word),
        .evidence = mask_evidence(request, found),
        .fix = say(request, "%sName one of its masks, as in %s:%s", did_you_mean(request, &nearest),
                   reading->typed, first),
        .source = table_source(request, found->table));
}

static int take_setting(struct request *request, struct reading *reading,
                        const struct attribute *modifier, const char *value)
{
    uint64_t number = 0;
    const char *setting = NULL;
    /* Numbers are rewritten, since libpfm4 reads 010 as octal and cuts some values to 32 bits. */
    if (value && parse_number(value, &number) && number <= UINT32_MAX)
        setting = say(request, "%s=%" PRIu64, modifier->name, number);
    else if (modifier->is_switch)
        setting = say(request, "%s=%s", modifier->name, value ? value : "1");
    else
        return REFUSE(request, .cause = "unsupported-modifier",
                      .why = say(request, ":%s needs a whole number in its range.", modifier->name),
                      .fix =
                          say(request, "write :%s=N (%s)", modifier->name, modifier->description),
                      .source = table_source(request, reading->found.table));
    words_add_once(request, &reading->settings, setting);
    return 0;
}

static int take_word(struct request *request, struct reading *reading, const char *word,
                     struct modifiers *modifiers)
{
    uint64_t number = 0;
    const struct attribute *mask = find_mask(&reading->found, word);
    if (mask || (starts_with(word, "0x") && parse_number(word, &number))) {
        words_add_once(request, &reading->masks, mask ? mask->name : word);
        return 0;
    }
    struct term term = term_of(request, word);
    const struct attribute *modifier = find_attribute(&reading->found, term.key, false);
    if (modifier)
        return take_setting(request, reading, modifier, term.value);
    int result = modifiers_take(request, modifiers, word);
    return result == NOT_FOUND ? refuse_word(request, reading, word) : result;
}

static const char *own_default_mask(const struct table_event *event)
{
    for (size_t i = 0; i < ARRAY_LENGTH(default_masks); i++) {
        const struct attribute *mask = find_attribute(event, default_masks[i].mask, true);
        if (mask && (!*default_masks[i].event || same_word(default_masks[i].event, event->name)))
            return mask->name;
    }
    return NULL;
}

/* The default is then named outright: left to itself, libpfm4 drops a mask's load latency. */
static void choose_default_masks(struct request *request, struct reading *reading)
{
    const struct table_event *found = &reading->found;
    if (reading->masks.count || found->masks_implied ||
        !native_attribute_names(request, found, true).count)
        return;
    struct table_encoding bare;
    const char *reason = NULL;
    enum table_verdict verdict =
        libpfm_encode(request, found->table, reading->typed, &reading->masks, &bare, &reason);
    reading->masks = bare.masks;
    const char *own = verdict == TABLE_NEEDS_MASK ? own_default_mask(found) : NULL;
    if (own)
        words_add(request, &reading->masks, own);
    if (!reading->masks.count)
        return;
    const char *chosen = words_join(request, &reading->masks, ":");
    NOTE(request, .cause = "default-umask",
         .why = say(request,
                    "The name gives no unit mask, so %s default was taken: %s. The default can "
                    "differ between CPUs.",
                    own ? "pmufs's" : "libpfm4's", chosen),
         .evidence = mask_evidence(request, found),
         .fix = say(request, "to be sure of it, name the mask: %s:%s", reading->typed, chosen),
         .source = table_source(request, found->table));
}

static const char *describe_modifiers(struct request *request, const struct reading *reading)
{
    struct words lines = {0};
    for (size_t i = 0; i < reading->settings.count; i++) {
        const char *key = term_of(request, reading->settings.items[i]).key;
        const struct attribute *modifier = find_attribute(&reading->found, key, false);
        if (modifier)
            words_add(request, &lines, say(request, "%s is %s", key, modifier->description));
    }
    return words_join(request, &lines, "; ");
}

static int refuse_encoding(struct request *request, const struct reading *reading,
                           enum table_verdict verdict, const char *reason)
{
    const struct table_event *found = &reading->found;
    struct words masks = native_attribute_names(request, found, true);
    struct finding finding = {
        .cause = "unsupported-modifier",
        .why =
            say(request, "libpfm4 refuses these masks and modifiers of %s together.", found->name),
        .evidence = say(request, "libpfm4 says: %s", reason),
        .fix = say(request,
                   "give one mask to an event and join events with +; a mask may fix a modifier's "
                   "value, and :e needs :c=1 or more; see /pmu/events/%s/%s",
                   tables_kind(request, found->table->name), found->name),
        .source = table_source(request, found->table),
    };
    if (verdict == TABLE_NEEDS_MASK && masks.count) {
        finding.cause = "missing-umask";
        finding.why = say(request, "%s needs %s unit mask, and has no default for it.", found->name,
                          reading->masks.count ? "a further" : "a");
        finding.evidence = mask_evidence(request, found);
        finding.fix = say(request, "add one of %s, as in %s:%s", words_list(request, &masks),
                          reading->typed, masks.items[0]);
    } else if (verdict == TABLE_BAD_VALUE) {
        finding.why = say(request, "A value in %s is out of its modifier's range.",
                          words_join(request, &reading->settings, ":"));
        finding.fix = say(request, "keep to the range: %s", describe_modifiers(request, reading));
    } else if (verdict == TABLE_NO_DEVICE) {
        finding.cause = "unknown-pmu";
        finding.why = say(request, "The kernel has no PMU for libpfm4's %s.", found->table->name);
        finding.fix = "see /pmu/host for the PMUs of this kernel";
    }
    return request_refuse(request, finding);
}

/* libpfm4 writes masks into an array of 64 without a check, and adds defaults to it afterwards. */
static int check_word_count(struct request *request, const struct reading *reading)
{
    struct words pending = {0};
    words_add_all(request, &pending, &reading->masks);
    size_t count = reading->settings.count;
    while (pending.count && count <= WORD_LIMIT) {
        const struct attribute *mask =
            find_attribute(&reading->found, pending.items[--pending.count], true);
        if (mask && mask->equivalent) {
            struct words parts = words_split(request, mask->equivalent, SEPARATORS);
            words_add_all(request, &pending, &parts);
        } else {
            count++;
        }
    }
    if (count <= WORD_LIMIT)
        return request->shortage;
    return REFUSE(request, .cause = "unsupported-modifier",
                  .why = say(request,
                             "The name stands for more than %d masks and modifiers, which is "
                             "more than libpfm4 has room for.",
                             WORD_LIMIT),
                  .fix = "leave out the masks that others include",
                  .source = "libpfm4, PFMLIB_MAX_ATTRS");
}

static int encode(struct request *request, const struct reading *reading, const struct table *table,
                  struct table_encoding *encoding)
{
    struct words words = {0};
    words_add_all(request, &words, &reading->masks);
    words_add_all(request, &words, &reading->settings);
    const char *reason = NULL;
    enum table_verdict verdict =
        libpfm_encode(request, table, reading->typed, &words, encoding, &reason);
    return verdict == TABLE_ENCODED ? 0 : refuse_encoding(request, reading, verdict, reason);
}

static bool is_memory_access(const struct table_encoding *encoding)
{
    for (size_t i = 0; i < encoding->settings.count; i++)
        if (starts_with(encoding->settings.items[i], "ldlat="))
            return true;
    return words_find(&encoding->masks, "PRECISE_STORE") ||
           words_find(&encoding->masks, "STORE_SAMPLE");
}

static int place_on_cores(struct request *request, const struct table *table,
                          const struct perf_event_attr *attr, struct event *event)
{
    struct words types = pmus_core_types(request);
    if (!types.count || same_word(table->name, ARCHITECTURAL_TABLE))
        return pmus_encode_on_cores(request, event, &types, attr);
    /* An x86 table describes one core type; on Arm, libpfm4 takes the first core for all. */
    const char *pmu = starts_with(table->name, "arm_") ? NULL : pmus_with_type(request, attr->type);
    return pmu ? pmus_encode(request, event, pmu, attr) : raw_encode(request, event, attr);
}

static int place_on_unit(struct request *request, const struct reading *reading,
                         const struct perf_event_attr *attr, struct event *event)
{
    /* When libpfm4 misses a unit in sysfs, it may give the core PMU's type instead. */
    const char *pmu = attr->type < PERF_TYPE_MAX ? NULL : pmus_with_type(request, attr->type);
    if (!pmu)
        return refuse_encoding(request, reading, TABLE_NO_DEVICE, "not supported");
    if (strcmp(pmu, "power") == 0) {
        event->scale = JOULES_PER_COUNT;
        event->unit = "Joules";
    }
    return pmus_encode(request, event, pmu, attr);
}

static const char *full_name(struct request *request, const char *table, const char *event,
                             const struct table_encoding *encoding)
{
    const char *masks = words_join(request, &encoding->masks, ":");
    const char *settings = words_join(request, &encoding->settings, ":");
    return say(request, "%s::%s%s%s%s%s", table, event, *masks ? ":" : "", masks,
               *settings ? ":" : "", settings);
}

static int encode_units(struct request *request, const struct reading *reading,
                        const struct words *units, struct event *event)
{
    const char *first = units->items[0];
    const char *kind = units->count > 1 ? tables_kind(request, first) : first;
    for (size_t i = 0; i < units->count; i++) {
        const struct table *table = libpfm_table(units->items[i]);
        struct table_encoding encoding;
        int result = encode(request, reading, table, &encoding);
        if (result)
            return result;
        corrections_apply(request, &reading->found, &reading->settings, &encoding);
        event->resolved = full_name(request, kind, reading->found.name, &encoding);
        event->memory_access = is_memory_access(&encoding);
        result = table->uncore ? place_on_unit(request, reading, &encoding.attr, event)
                               : place_on_cores(request, table, &encoding.attr, event);
        if (result)
            return result;
    }
    return 0;
}

int native_resolve(struct request *request, const struct words *units, const char *name,
                   struct event *event)
{
    struct words words = words_split(request, name, SEPARATORS);
    if (!words.count)
        return NOT_FOUND;
    struct reading reading = {.typed = words.items[0]};
    struct words having = {0};
    for (size_t i = 0; i < units->count; i++)
        if (libpfm_has_event(request, libpfm_table(units->items[i]), reading.typed))
            words_add(request, &having, units->items[i]);
    if (!having.count ||
        !libpfm_find_event(request, libpfm_table(having.items[0]), reading.typed, &reading.found))
        return NOT_FOUND;
    for (size_t i = 1; i < words.count; i++) {
        int result = take_word(request, &reading, words.items[i], &event->modifiers);
        if (result)
            return result;
    }
    if (reading.found.table->uncore) {
        event->source = SOURCE_UNCORE;
        if (event_is_misplaced(request, event))
            return 0;
        if (!host_is_live(request->host))
            return REFUSE(request, .cause = "needs-live-host",
                          .why = "libpfm4 encodes an uncore event only on the machine that has "
                                 "the unit.",
                          .fix = "run pmufs explain on that machine, or name the event by its "
                                 "PMU in sysfs: uncore_UNIT::FIELD=VALUE",
                          .source = table_source(request, reading.found.table));
    }
    choose_default_masks(request, &reading);
    int result = check_word_count(request, &reading);
    return result ? result : encode_units(request, &reading, &having, event);
}

int native_resolve_anywhere(struct request *request, const char *name, struct event *event)
{
    struct host_tables tables = tables_of_host(request);
    struct words kinds = tables_kinds(request, &tables);
    const char *head = request_copy(request, name, strcspn(name, SEPARATORS));
    for (size_t i = 0; i < kinds.count; i++) {
        /* The first unit of a kind has all of its events. */
        struct words units = tables_match(request, &tables, kinds.items[i]);
        if (units.count && libpfm_has_event(request, libpfm_table(units.items[0]), head))
            return native_resolve(request, &units, name, event);
    }
    return NOT_FOUND;
}

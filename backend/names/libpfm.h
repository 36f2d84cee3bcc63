/* libpfm4, behind one lock. Its strings are constants that last as long as the process. */
#pragma once

#include "words.h"

/* One of libpfm4's PMUs: the events of a CPU model or of an uncore unit. */
struct table {
    const char *name;
    const char *description;
    bool uncore;
    bool active; /* on this machine */
    int first_event;
};

/* Every table of this build of libpfm4, those of particular models first. */
const struct table *libpfm_tables(struct request *request, size_t *count);
/* After libpfm_tables. Letter case is ignored. NULL if this build has none of that name. */
const struct table *libpfm_table(const char *name);

struct attribute {
    const char *name;
    const char *description;
    const char *equivalent; /* the masks and modifiers that it is short for, or NULL */
    bool is_mask;
    bool is_switch; /* a modifier that needs no value */
    bool is_default;
    bool is_precise;
};

struct table_event {
    const struct table *table;
    const char *name; /* of the event that an alias stands for */
    const char *description;
    bool masks_implied; /* it was found by an alias that includes its masks */
    size_t attribute_count;
    struct attribute *attributes; /* its masks, and the modifiers of its own PMU */
};

bool libpfm_has_event(struct request *request, const struct table *table, const char *name);
bool libpfm_find_event(struct request *request, const struct table *table, const char *name,
                       struct table_event *out);
void libpfm_add_event_names(struct request *request, const struct table *table,
                            struct words *names);

struct table_encoding {
    struct perf_event_attr attr; /* the type and the config words */
    struct words masks;          /* as libpfm4 resolved them, its defaults included */
    struct words settings;       /* "modifier=value" for those of the PMU that are not 0 */
};

enum table_verdict {
    TABLE_ENCODED,
    TABLE_NEEDS_MASK,
    TABLE_BAD_VALUE,
    TABLE_NO_DEVICE,
    TABLE_BAD_COMBINATION
};

/* `words` are masks and modifiers. `reason` gets libpfm4's own message. */
enum table_verdict libpfm_encode(struct request *request, const struct table *table,
                                 const char *event, const struct words *words,
                                 struct table_encoding *out, const char **reason);

#include "corrections.h"

#include <inttypes.h>

enum {
    CODE_BITS = 0xffff,
    COUNTER_MASK_SHIFT = 24
};

struct code {
    uint16_t code; /* unit mask and event select */
    uint64_t config1;
};

/* A row matches on the wrong encoding as well as the name, so a mended libpfm4 is left alone. */
static const struct correction {
    const char *table;
    const char *event;
    const char *mask;
    struct code wrong;
    struct code right;
    uint8_t counter_mask; /* that libpfm4 leaves out */
} corrections[] = {
    {"spr", "TOPDOWN", "BAD_SPEC_SLOTS", {0x0400, 0}, {0x04a4, 0}, 0},
    {"spr", "TOPDOWN", "BACKEND_BOUND_SLOTS", {0x0200, 0}, {0x02a4, 0}, 0},
    {"spr", "TOPDOWN", "BR_MISPREDICT_SLOTS", {0x0800, 0}, {0x08a4, 0}, 0},
    {"spr", "TOPDOWN", "MEMORY_BOUND_SLOTS", {0x1000, 0}, {0x10a4, 0}, 0},
    {"spr", "MEM_TRANS_RETIRED", "STORE_SAMPLE", {0x03cd, 0}, {0x02cd, 0}, 0},
    {"spr", "INST_RETIRED", "ANY", {0x01c0, 0}, {0x0100, 0}, 0},
    {"spr", "UOPS_RETIRED", "MS", {0x08c2, 0}, {0x04c2, 8}, 0},
    {"spr", "INT_MISC", "UNKNOWN_BRANCH_CYCLES", {0x07ad, 0}, {0x40ad, 7}, 0},
    {"spr", "ARITH", "IDIV_ACTIVE", {0x08b0, 0}, {0x08b0, 0}, 1},
    {"spr", "EXE", "AMX_BUSY", {0x02b7, 2}, {0x02b7, 0}, 0},
    {"icl", "TOPDOWN", "BACKEND_BOUND_SLOTS", {0x0200, 0}, {0x02a4, 0}, 0},
    {"icl", "TOPDOWN", "BR_MISPREDICT_SLOTS", {0x0800, 0}, {0x08a4, 0}, 0},
    {"icl", "MEM_LOAD_MISC_RETIRED", "UC", {0x04c4, 0}, {0x04d4, 0}, 0},
    {"icx", "TOPDOWN", "BACKEND_BOUND_SLOTS", {0x0200, 0}, {0x02a4, 0}, 0},
    {"icx", "TOPDOWN", "BR_MISPREDICT_SLOTS", {0x0800, 0}, {0x08a4, 0}, 0},
    {"icx", "MEM_LOAD_MISC_RETIRED", "UC", {0x04c4, 0}, {0x04d4, 0}, 0},
};

static const struct correction *find(const struct table_event *event,
                                     const struct table_encoding *encoding)
{
    for (size_t i = 0; i < ARRAY_LENGTH(corrections) && encoding->masks.count == 1; i++) {
        const struct correction *row = &corrections[i];
        if (same_word(row->table, event->table->name) && same_word(row->event, event->name) &&
            same_word(row->mask, encoding->masks.items[0]) &&
            (encoding->attr.config & CODE_BITS) == row->wrong.code &&
            encoding->attr.config1 == row->wrong.config1)
            return row;
    }
    return NULL;
}

static bool sets_counter_mask(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (starts_with(words->items[i], "c="))
            return true;
    return false;
}

static const char *describe(struct request *request, const struct perf_event_attr *attr)
{
    const char *config = say(request, "config 0x%" PRIx64, (uint64_t)attr->config);
    if (!attr->config1)
        return config;
    return say(request, "%s with config1 0x%" PRIx64, config, (uint64_t)attr->config1);
}

void corrections_apply(struct request *request, const struct table_event *event,
                       const struct words *typed, struct table_encoding *encoding)
{
    const struct correction *row = find(event, encoding);
    if (!row)
        return;
    struct perf_event_attr *attr = &encoding->attr;
    struct perf_event_attr wrong = *attr;
    attr->config = (attr->config & ~(uint64_t)CODE_BITS) | row->right.code;
    attr->config1 = row->right.config1;
    if (!sets_counter_mask(typed) && !sets_counter_mask(&encoding->settings))
        attr->config |= (uint64_t)row->counter_mask << COUNTER_MASK_SHIFT;
    if (attr->config == wrong.config && attr->config1 == wrong.config1)
        return;
    NOTE(request, .cause = "libpfm-encoding",
         .why = say(request,
                    "This libpfm4 encodes %s:%s wrongly, so pmufs uses Intel's encoding instead.",
                    row->event, row->mask),
         .evidence = say(request, "libpfm4 gives %s for %s; Intel's table has %s",
                         describe(request, &wrong), row->table, describe(request, attr)),
         .fix = "none is needed here; other tools that use this libpfm4 count something else "
                "under this name",
         .source = "Intel's event tables (intel/perfmon), against libpfm 4.13");
}

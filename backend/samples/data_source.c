#include "data_source.h"

#include <linux/perf_event.h>

struct level {
    const char *name;
    bool cache; /* a cache is hit; memory is just named */
};

/* By mem_lvl_num. The numbers are spelt out because older headers lack some. */
static const struct level numbered_levels[16] = {
    [0x1] = {"L1", true},   [0x2] = {"L2", true},        [0x3] = {"L3", true},
    [0x4] = {"L4", true},   [0x5] = {"L2 MHB", true},    [0x6] = {"memory-side cache", true},
    [0x7] = {"L0", true},   [0x8] = {"uncached", false}, [0x9] = {"CXL", false},
    [0xa] = {"I/O", false}, [0xb] = {"cache", true},     [0xc] = {"LFB", true},
    [0xd] = {"RAM", false}, [0xe] = {"PMEM", false},
};

/* The older way to tell the level, and the only one on some CPUs. */
static const struct {
    unsigned bits;
    unsigned number;
    bool remote;
} level_bits[] = {
    {PERF_MEM_LVL_L1, 0x1, false},
    {PERF_MEM_LVL_LFB, 0xc, false},
    {PERF_MEM_LVL_L2, 0x2, false},
    {PERF_MEM_LVL_L3, 0x3, false},
    {PERF_MEM_LVL_LOC_RAM, 0xd, false},
    {PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2, 0xd, true},
    {PERF_MEM_LVL_REM_CCE1 | PERF_MEM_LVL_REM_CCE2, 0xb, true},
    {PERF_MEM_LVL_IO, 0xa, false},
    {PERF_MEM_LVL_UNC, 0x8, false},
};

void data_source_write(uint64_t source, struct text *out)
{
    union perf_mem_data_src fields = {.val = source};
    unsigned number = fields.mem_lvl_num;
    bool remote = fields.mem_remote;
    /* Intel's driver numbers some remote RAM as L3, and uncached memory as "not available". */
    if (fields.mem_lvl & (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2))
        number = PERF_MEM_LVLNUM_NA;
    for (size_t i = 0; i < ARRAY_LENGTH(level_bits) && !numbered_levels[number].name; i++) {
        if (fields.mem_lvl & level_bits[i].bits) {
            number = level_bits[i].number;
            remote |= level_bits[i].remote;
        }
    }
    const struct level *level = &numbered_levels[number];
    if (!level->name) {
        text_add_char(out, '-');
        return;
    }
    if (remote)
        text_add(out, "remote ");
    else if (number == PERF_MEM_LVLNUM_RAM)
        text_add(out, "local ");
    text_add(out, level->name);
    bool missed = (fields.mem_lvl & PERF_MEM_LVL_MISS) && !(fields.mem_lvl & PERF_MEM_LVL_HIT);
    if (level->cache && missed)
        text_add(out, " miss");
    else if (level->cache && (fields.mem_lvl & PERF_MEM_LVL_HIT || !fields.mem_lvl))
        text_add(out, " hit");
    if (fields.mem_snoop & PERF_MEM_SNOOP_HITM)
        text_add(out, " (HITM)");
}

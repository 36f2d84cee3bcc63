#include "lines.h"

#include "../symbols/locations.h"

void lines_write_header(struct text *out)
{
    text_add(out, "# time_ns\tpid\ttid\tcpu\tperiod\tip\tsymbol\tobject\taddr\tweight\tsource\n");
}

void lines_write_missing(const char *how, uint64_t count, struct text *out)
{
    if (count)
        text_printf(out, "# %s %ju\n", how, (uintmax_t)count);
}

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

void lines_write_source(uint64_t source, struct text *out)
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

static void add_number(struct text *out, uint64_t value)
{
    text_add_decimal(out, value);
    text_add_char(out, '\t');
}

/* A task that has been reaped has no number any more. */
static void add_id(struct text *out, int id)
{
    if (id < 0)
        text_add(out, "-\t");
    else
        add_number(out, (uint64_t)id);
}

static void add_location(struct text *out, const struct location *location)
{
    if (!location) {
        text_add(out, "-\t-");
        return;
    }
    const struct symbol *symbol = location->symbol;
    text_add_bytes(out, symbol->text, symbol->name_length);
    text_add_char(out, '+');
    text_add_hex(out, location->symbol_offset);
    text_add_bytes(out, symbol->text + symbol->name_length, symbol->length - symbol->name_length);
}

static void add_memory_fields(struct text *out, uint64_t fields, const struct sample *sample)
{
    text_add_char(out, '\t');
    if (fields & PERF_SAMPLE_ADDR)
        text_add_hex(out, sample->address);
    else
        text_add_char(out, '-');
    text_add_char(out, '\t');
    /* No load takes 0 cycles: that is how the kernel says it has no latency. */
    if (fields & PERF_SAMPLE_WEIGHT && sample->weight)
        add_number(out, sample->weight);
    else
        text_add(out, "-\t");
    if (fields & PERF_SAMPLE_DATA_SRC)
        lines_write_source(sample->source, out);
    else
        text_add_char(out, '-');
    text_add_char(out, '\n');
}

/* These columns seldom change, and copying them from the line before is quicker. */
static void add_task_columns(struct line_writer *writer, const struct sample *sample)
{
    struct text *out = writer->out;
    const struct sample *last = writer->last;
    if (last && last->pid == sample->pid && last->tid == sample->tid && last->cpu == sample->cpu &&
        last->period == sample->period) {
        if (text_reserve(out, writer->length))
            text_add_bytes(out, out->data + writer->start, writer->length);
        return;
    }
    writer->last = sample;
    writer->start = out->length;
    add_id(out, sample->pid);
    add_id(out, sample->tid);
    add_id(out, sample->cpu);
    add_number(out, sample->period);
    writer->length = out->length - writer->start;
}

void lines_write_sample(struct line_writer *writer, const struct sample *sample)
{
    const struct layout *layout = writer->layout;
    struct text *out = writer->out;
    add_number(out, sample->time_ns);
    add_task_columns(writer, sample);
    text_add_hex(out, sample->ip);
    text_add_char(out, '\t');
    add_location(out, sample->location);
    if (layout->fields & MEMORY_FIELDS)
        add_memory_fields(out, layout->fields, sample);
    else
        text_add(out, "\t-\t-\t-\n");
}

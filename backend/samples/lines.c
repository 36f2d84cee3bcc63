#include "lines.h"

#include "../symbols/locations.h"
#include "data_source.h"

void lines_write_header(struct text *out)
{
    text_add(out, "# time_ns\tpid\ttid\tcpu\tperiod\tip\tsymbol\tobject\taddr\tweight\tsource\n");
}

void lines_write_missing(const char *how, uint64_t count, struct text *out)
{
    if (count)
        text_printf(out, "# %s %ju\n", how, (uintmax_t)count);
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
        data_source_write(sample->source, out);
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

/* `stat` and `parts`: tab-separated lines. */
#include "row.h"

#include "escape.h"

#include <errno.h>

static const char header[] =
    "# target\tevent\tcount\tscaled\tenabled_ns\trunning_ns\tstate\tmode\towner\n";

struct scratch {
    struct text target; /* escaped */
    enum state state;   /* of the event whose parts are written */
};

static void write_line(const struct scratch *scratch, const struct event *event,
                       const struct row *row, const struct value *value, struct text *out)
{
    static const struct number_style style = {{PIECE("\t"), PIECE("\t"), PIECE("\t")}, PIECE("-")};
    char *at = line_room(out, row, scratch->target.length);
    if (!at)
        return;
    at = put_piece(at, text_piece(&scratch->target));
    at = put_piece(at, row_piece(row, STAT_EVENT));
    at = put_numbers(at, event, row, value, &style);
    at = PUT_LITERAL(at, "\t");
    at = put_piece(at, state_names[value->state]);
    text_end_at(out, put_piece(at, row_piece(row, STAT_END)));
}

static void visit_event(struct sweep *sweep, struct event *event)
{
    struct scratch *scratch = sweep->context;
    if (sweep->new_target) {
        scratch->target.length = 0;
        escape_field(&scratch->target, text_string(&sweep->target_path));
    }
    FOR_EACH_ROW (row, event) {
        struct value value = event_value(event, row->member);
        write_line(scratch, event, row, &value, sweep->out);
    }
}

static void write_part(struct sweep *sweep, const struct event *event, const struct part *part,
                       size_t variant)
{
    struct scratch *scratch = sweep->context;
    const struct spec *spec = event->spec;
    bool task = event->counts_tasks;
    scratch->target.length = 0;
    text_printf(&scratch->target, "%s/%d", task ? "thread" : "cpu", part->id);
    if (spec->variants[variant].pmu && (spec->variant_count > 1 || spec->uncore)) {
        text_add_char(&scratch->target, '/');
        escape_field(&scratch->target, spec->variants[variant].pmu);
    }
    FOR_EACH_ROW (row, event) {
        struct value value = {.has_times = true, .state = scratch->state};
        struct reading reading = part_reading(part, row->member, variant);
        total_add(&value.total, reading);
        if (task && spec->variant_count > 1) {
            /* A core type is scaled as its thread is, so that the lines add up. */
            struct reading thread = part_reading(part, row->member, EVERY_VARIANT);
            thread.count = reading.count;
            value.total.scaled = reading_scaled(thread);
        }
        if (reading_is_starved(reading) || part->evicted || event_never_began(event)) {
            value.error = -ENODATA;
            value.state = value.state == STATE_COUNTING ? STATE_STARVED : value.state;
        }
        if (!part->open && !event->exited)
            value.state = STATE_STOPPED;
        write_line(scratch, event, row, &value, sweep->out);
    }
}

static void visit_parts(struct sweep *sweep, struct event *event)
{
    struct scratch *scratch = sweep->context;
    scratch->state = event_value(event, event->rows.each[0].member).state;
    if (event->read_error)
        sweep->out->error = event->read_error;
    for (size_t i = 0; i < event->counter.part_count; i++) {
        const struct part *part = event->counter.parts[i];
        for (size_t cell = 0; cell < part->cell_count; cell++)
            if (!cell || part->cells[cell].variant != part->cells[cell - 1].variant)
                write_part(sweep, event, part, part->cells[cell].variant);
    }
}

static int write_table(const struct subject *subject, void (*visit)(struct sweep *, struct event *),
                       struct text *out)
{
    struct scratch scratch = {0};
    text_add(out, header);
    int result = sweep_run(
        &(struct sweep){.subject = subject, .visit = visit, .out = out, .context = &scratch});
    if (scratch.target.error)
        result = -ENOMEM;
    text_free(&scratch.target);
    return result;
}

int write_stat(const struct subject *subject, struct text *out)
{
    return write_table(subject, visit_event, out);
}

int write_parts(const struct subject *subject, struct text *out)
{
    return write_table(subject, visit_parts, out);
}

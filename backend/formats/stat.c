/* `stat` and `parts`: tab-separated lines. */
#include "row.h"

#include "escape.h"

#include <errno.h>

static const char header[] =
    "# target\tevent\tcount\tscaled\tenabled_ns\trunning_ns\tstate\tmode\towner\n";

struct scratch {
    struct text target; /* escaped */
    struct text name;
    enum state state; /* of the event whose parts are written */
};

static void write_line(struct scratch *scratch, const struct event *event, size_t member,
                       const struct value *value, struct text *out)
{
    static const char *const tabs[] = {"\t", "\t", "\t", "\t"};
    const char *mode = row_mode(event, member);
    text_add_bytes(out, scratch->target.data, scratch->target.length);
    text_add_char(out, '\t');
    escape_field(out, row_name(event, member, &scratch->name));
    write_numbers(event, member, value, tabs, "-", out);
    text_add_char(out, '\t');
    text_add(out, state_names[value->state]);
    text_add_char(out, '\t');
    text_add(out, mode ? mode : "-");
    text_add_char(out, '\t');
    text_add_decimal(out, event->owner.uid);
    text_add_char(out, '\n');
}

static void visit_event(struct sweep *sweep, struct event *event)
{
    struct scratch *scratch = sweep->context;
    if (sweep->new_target) {
        scratch->target.length = 0;
        escape_field(&scratch->target, text_string(&sweep->target_path));
    }
    for (size_t member = event_first_member(event); member < event_member_end(event); member++) {
        struct value value = event_value(event, member);
        write_line(scratch, event, member, &value, sweep->out);
    }
}

static void write_part(struct sweep *sweep, const struct event *event, const struct part *part,
                       size_t variant)
{
    struct scratch *scratch = sweep->context;
    const struct spec *spec = event->spec;
    bool task = target_kind_is_task(event->target->kind);
    scratch->target.length = 0;
    text_printf(&scratch->target, "%s/%d", task ? "thread" : "cpu", part->id);
    if (spec->variants[variant].pmu && (spec->variant_count > 1 || spec->uncore)) {
        text_add_char(&scratch->target, '/');
        escape_field(&scratch->target, spec->variants[variant].pmu);
    }
    for (size_t member = event_first_member(event); member < spec->member_count; member++) {
        struct value value = {.has_times = true, .state = scratch->state};
        struct reading reading = part_reading(part, member, variant);
        total_add(&value.total, reading);
        if (task && spec->variant_count > 1) {
            /* A core type is scaled as its thread is, so that the lines add up. */
            struct reading thread = part_reading(part, member, EVERY_VARIANT);
            thread.count = reading.count;
            value.total.scaled = reading_scaled(thread);
        }
        if (reading_is_starved(reading) || part->evicted) {
            value.error = -ENODATA;
            value.state = value.state == STATE_COUNTING ? STATE_STARVED : value.state;
        }
        if (!part->open && !event->exited)
            value.state = STATE_STOPPED;
        write_line(scratch, event, member, &value, sweep->out);
    }
}

static void visit_parts(struct sweep *sweep, struct event *event)
{
    struct scratch *scratch = sweep->context;
    scratch->state = event_value(event, event_first_member(event)).state;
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
    if (scratch.target.error || scratch.name.error)
        result = -ENOMEM;
    text_free(&scratch.target);
    text_free(&scratch.name);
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

/* `metrics.prom`. A family's lines must stand together, so rows are gathered first. */
#include "row.h"

#include "clock.h"
#include "escape.h"

#include <errno.h>

enum family {
    FAMILY_EVENTS,
    FAMILY_ENABLED,
    FAMILY_RUNNING,
    FAMILY_UP,
    FAMILY_COUNT
};

static const struct {
    const char *name;
    const char *type;
    const char *help;
} families[FAMILY_COUNT] = {
    {"pmufs_events_total", "counter", "Events counted, scaled for multiplexing."},
    {"pmufs_event_enabled_seconds_total", "counter", "Time for which the event was enabled."},
    {"pmufs_event_running_seconds_total", "counter", "Time for which the event had a counter."},
    {"pmufs_event_up", "gauge", "1 if the event is counting, else 0."},
};

/* Where a row's labels, and then its value in each family, end in `pieces`. */
struct row {
    size_t ends[1 + FAMILY_COUNT];
};

struct gathered {
    struct text target_label;
    struct text process_label;
    struct text name;
    struct text pieces;
    struct text rows;
};

static void write_seconds(uint64_t ns, struct text *out)
{
    text_add_decimal(out, ns / NS_PER_SECOND);
    size_t point = out->length;
    /* The leading 1 keeps the zeros after it, and becomes the point. */
    text_add_decimal(out, NS_PER_SECOND + ns % NS_PER_SECOND);
    if (!out->error)
        out->data[point] = '.';
}

static void gather_target(struct sweep *sweep, const struct event *event)
{
    struct gathered *gathered = sweep->context;
    gathered->target_label.length = gathered->process_label.length = 0;
    text_add(&gathered->target_label, "{target=");
    escape_prometheus(&gathered->target_label, text_string(&sweep->target_path));
    if (target_kind_is_task(event->target->kind)) {
        /* A label that changed would split the series, so the first name that is exported stays. */
        char name[TASK_NAME_SIZE];
        target_task_name(event->target, !event->error && !event_is_armed(event), name);
        text_add(&gathered->process_label, ",process=");
        escape_prometheus(&gathered->process_label, name);
    }
}

static void gather_labels(struct gathered *gathered, const struct event *event, size_t member)
{
    struct text *out = &gathered->pieces;
    const char *mode = row_mode(event, member);
    const char *unit = row_unit(event, member);
    text_add_bytes(out, gathered->target_label.data, gathered->target_label.length);
    text_add(out, ",event=");
    escape_prometheus(out, row_name(event, member, &gathered->name));
    text_add(out, ",mode=\"");
    text_add(out, mode ? mode : "");
    text_add(out, "\",owner=\"");
    text_add_decimal(out, event->owner.uid);
    text_add_char(out, '"');
    text_add_bytes(out, gathered->process_label.data, gathered->process_label.length);
    if (unit) {
        text_add(out, ",unit=");
        escape_prometheus(out, unit);
    }
    text_add(out, "} ");
}

static void visit(struct sweep *sweep, struct event *event)
{
    struct gathered *gathered = sweep->context;
    struct text *pieces = &gathered->pieces;
    if (sweep->new_target)
        gather_target(sweep, event);
    for (size_t member = event_first_member(event); member < event_member_end(event); member++) {
        struct value value = event_value(event, member);
        struct row row;
        gather_labels(gathered, event, member);
        row.ends[0] = pieces->length;
        if (!value.error)
            write_in_units(event, member, counter_estimate(&event->counter, member), pieces);
        row.ends[1 + FAMILY_EVENTS] = pieces->length;
        if (value.has_times)
            write_seconds(value.total.sum.enabled_ns, pieces);
        row.ends[1 + FAMILY_ENABLED] = pieces->length;
        if (value.has_times)
            write_seconds(value.total.sum.running_ns, pieces);
        row.ends[1 + FAMILY_RUNNING] = pieces->length;
        text_add_char(pieces, value.state == STATE_COUNTING && !value.error ? '1' : '0');
        row.ends[1 + FAMILY_UP] = pieces->length;
        text_add_bytes(&gathered->rows, &row, sizeof row);
    }
}

static void write_family(const struct gathered *gathered, enum family family, struct text *out)
{
    const char *name = families[family].name;
    size_t name_length = strlen(name);
    text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, families[family].help, name,
                families[family].type);
    const char *pieces = gathered->pieces.data;
    const struct row *rows = (const struct row *)gathered->rows.data;
    size_t start = 0;
    for (size_t i = 0; i < gathered->rows.length / sizeof *rows; i++) {
        const size_t *ends = rows[i].ends;
        if (ends[family + 1] > ends[family]) {
            text_add_bytes(out, name, name_length);
            text_add_bytes(out, pieces + start, ends[0] - start);
            text_add_bytes(out, pieces + ends[family], ends[family + 1] - ends[family]);
            text_add_char(out, '\n');
        }
        start = ends[FAMILY_COUNT];
    }
}

int write_prometheus(const struct subject *subject, struct text *out)
{
    struct gathered gathered = {.pieces.limit = out->limit};
    struct text *const texts[] = {&gathered.target_label, &gathered.process_label, &gathered.name,
                                  &gathered.pieces, &gathered.rows};
    int result = sweep_run(
        &(struct sweep){.subject = subject, .visit = visit, .out = out, .context = &gathered});
    for (size_t i = 0; !result && i < ARRAY_LENGTH(texts); i++)
        result = texts[i]->error;
    for (enum family family = 0; !result && family < FAMILY_COUNT; family++)
        write_family(&gathered, family, out);
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
        text_free(texts[i]);
    return result;
}

/* `metrics.prom`. A family's lines must stand together, so rows are gathered first. */
#include "row.h"

#include "array.h"
#include "clock.h"
#include "escape.h"

#include <errno.h>
#include <stdlib.h>

enum family {
    FAMILY_EVENTS,
    FAMILY_ENABLED,
    FAMILY_RUNNING,
    FAMILY_UP,
    FAMILY_COUNT
};

static const struct {
    struct piece name;
    const char *type;
    const char *help;
    bool all_labels; /* else only the two that identify an event, which keeps a scrape small */
} families[FAMILY_COUNT] = {
    {PIECE("pmufs_events_total"), "counter", "Events counted, scaled for multiplexing.", true},
    {PIECE("pmufs_event_enabled_seconds_total"), "counter", "Time for which the event was enabled.",
     false},
    {PIECE("pmufs_event_running_seconds_total"), "counter",
     "Time for which the event had a counter.", false},
    {PIECE("pmufs_event_up"), "gauge", "1 if the event is counting, else 0.", true},
};

/* Where a target's two labels start and end in `labels`. */
struct target_labels {
    size_t target;
    size_t process;
    size_t end;
};

struct series {
    unsigned __int128 estimate;
    uint64_t enabled_ns;
    uint64_t running_ns;
    const struct event *event;
    const struct row *row;
    struct target_labels labels;
    bool present[FAMILY_COUNT];
    bool up;
};

struct gathered {
    struct text labels;
    struct target_labels latest;
    struct series *series;
    size_t count;
    size_t capacity;
};

static void gather_target(struct sweep *sweep, const struct event *event)
{
    struct gathered *gathered = sweep->context;
    struct text *labels = &gathered->labels;
    gathered->latest.target = labels->length;
    text_add(labels, "{target=");
    escape_prometheus(labels, text_string(&sweep->target_path));
    gathered->latest.process = labels->length;
    if (event->counts_tasks) {
        char name[TASK_NAME_SIZE];
        target_task_name(event->target, name);
        text_add(labels, ",process=");
        escape_prometheus(labels, name);
    }
    gathered->latest.end = labels->length;
    if (labels->error)
        sweep->out->error = labels->error;
}

static void visit(struct sweep *sweep, struct event *event)
{
    struct gathered *gathered = sweep->context;
    if (sweep->new_target)
        gather_target(sweep, event);
    /* A label that changed would split the series, so the first name that is exported stays. */
    bool is_of_wrapper = event->error ? event->spec && event->spec->onexec : event_is_armed(event);
    if (!is_of_wrapper)
        target_settle_task_name(event->target);
    if (!ARRAY_RESERVE(gathered->series, gathered->capacity, gathered->count + event->rows.count)) {
        sweep->out->error = -ENOMEM;
        return;
    }
    FOR_EACH_ROW (row, event) {
        struct value value = event_value(event, row->member);
        gathered->series[gathered->count++] = (struct series){
            .estimate = value.error ? 0 : counter_estimate(&event->counter, row->member),
            .enabled_ns = value.total.sum.enabled_ns,
            .running_ns = value.total.sum.running_ns,
            .event = event,
            .row = row,
            .labels = gathered->latest,
            .present = {!value.error, value.has_times, value.has_times, true},
            .up = value.state == STATE_COUNTING && !value.error,
        };
    }
}

static char *put_seconds(char *at, uint64_t ns)
{
    at = put_decimal(at, ns / NS_PER_SECOND);
    return put_digits(PUT_LITERAL(at, "."), ns % NS_PER_SECOND, 9);
}

static char *put_value(char *at, const struct series *series, enum family family)
{
    switch (family) {
    case FAMILY_EVENTS:
        return put_in_units(at, series->event, series->row, series->estimate);
    case FAMILY_ENABLED:
        return put_seconds(at, series->enabled_ns);
    case FAMILY_RUNNING:
        return put_seconds(at, series->running_ns);
    default:
        return put_digits(at, series->up, 1);
    }
}

static char *put_labels(char *at, const char *labels, const struct series *series, bool all)
{
    const struct target_labels *own = &series->labels;
    at = put_piece(at, (struct piece){labels + own->target, own->process - own->target});
    at = put_piece(at, row_pieces(series->row, EVENT_LABEL, all ? OTHER_LABELS : EVENT_LABEL));
    return all ? put_piece(at, (struct piece){labels + own->process, own->end - own->process}) : at;
}

static void write_family(const struct gathered *gathered, enum family family, struct text *out)
{
    struct piece name = families[family].name;
    text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name.bytes, families[family].help, name.bytes,
                families[family].type);
    for (size_t i = 0; i < gathered->count; i++) {
        const struct series *series = &gathered->series[i];
        if (!series->present[family])
            continue;
        char *at = line_room(out, series->row, series->labels.end - series->labels.target);
        if (!at)
            return;
        at = put_piece(at, name);
        at = put_labels(at, gathered->labels.data, series, families[family].all_labels);
        at = put_value(PUT_LITERAL(at, "} "), series, family);
        text_end_at(out, PUT_LITERAL(at, "\n"));
    }
}

static void write_families(struct sweep *sweep)
{
    for (enum family family = 0; !sweep->out->error && family < FAMILY_COUNT; family++)
        write_family(sweep->context, family, sweep->out);
}

int write_prometheus(const struct subject *subject, struct text *out)
{
    struct gathered gathered = {.labels.limit = out->limit};
    /* Growing would copy them again and again. */
    size_t rows = count_rows(subject);
    if (!ARRAY_RESERVE(gathered.series, gathered.capacity, rows))
        return -ENOMEM;
    int result = sweep_run(&(struct sweep){.subject = subject,
                                           .visit = visit,
                                           .finish = write_families,
                                           .out = out,
                                           .context = &gathered});
    text_free(&gathered.labels);
    free(gathered.series);
    return result;
}

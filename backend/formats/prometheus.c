/* `metrics.prom`. A family's lines must stand together, so rows are gathered first. */
#include "row.h"

#include "clock.h"
#include "escape.h"

#include <errno.h>

enum {
    USUAL_PIECE_BYTES = 160
};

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
    bool all_labels; /* else only the two that identify an event, which keeps a scrape small */
} families[FAMILY_COUNT] = {
    {"pmufs_events_total", "counter", "Events counted, scaled for multiplexing.", true},
    {"pmufs_event_enabled_seconds_total", "counter", "Time for which the event was enabled.",
     false},
    {"pmufs_event_running_seconds_total", "counter", "Time for which the event had a counter.",
     false},
    {"pmufs_event_up", "gauge", "1 if the event is counting, else 0.", true},
};

/* Where a row's labels, and then its value in each family, end in `pieces`. */
struct series {
    size_t identity_end;
    size_t ends[1 + FAMILY_COUNT];
};

struct gathered {
    struct text target_label;
    struct text process_label;
    struct text pieces;
    struct text rows;
};

static void write_seconds(uint64_t ns, struct text *out)
{
    text_add_decimal(out, ns / NS_PER_SECOND);
    text_add_char(out, '.');
    text_add_digits(out, ns % NS_PER_SECOND, 9);
}

static void gather_target(struct sweep *sweep, const struct event *event)
{
    struct gathered *gathered = sweep->context;
    gathered->target_label.length = gathered->process_label.length = 0;
    text_add(&gathered->target_label, "{target=");
    escape_prometheus(&gathered->target_label, text_string(&sweep->target_path));
    if (event->counts_tasks) {
        char name[TASK_NAME_SIZE];
        target_task_name(event->target, name);
        text_add(&gathered->process_label, ",process=");
        escape_prometheus(&gathered->process_label, name);
    }
}

static void gather_labels(struct gathered *gathered, const struct row *row)
{
    struct text *out = &gathered->pieces;
    text_add_bytes(out, gathered->target_label.data, gathered->target_label.length);
    text_add_piece(out, row->labels);
    text_add_bytes(out, gathered->process_label.data, gathered->process_label.length);
}

static void visit(struct sweep *sweep, struct event *event)
{
    struct gathered *gathered = sweep->context;
    struct text *pieces = &gathered->pieces;
    if (sweep->new_target)
        gather_target(sweep, event);
    /* A label that changed would split the series, so the first name that is exported stays. */
    bool is_of_wrapper = event->error ? event->spec && event->spec->onexec : event_is_armed(event);
    if (!is_of_wrapper)
        target_settle_task_name(event->target);
    FOR_EACH_ROW (row, event) {
        struct value value = event_value(event, row->member);
        struct series series;
        series.identity_end =
            pieces->length + gathered->target_label.length + row->event_label_length;
        gather_labels(gathered, row);
        series.ends[0] = pieces->length;
        if (!value.error)
            write_in_units(event, row, counter_estimate(&event->counter, row->member), pieces);
        series.ends[1 + FAMILY_EVENTS] = pieces->length;
        if (value.has_times)
            write_seconds(value.total.sum.enabled_ns, pieces);
        series.ends[1 + FAMILY_ENABLED] = pieces->length;
        if (value.has_times)
            write_seconds(value.total.sum.running_ns, pieces);
        series.ends[1 + FAMILY_RUNNING] = pieces->length;
        text_add_char(pieces, value.state == STATE_COUNTING && !value.error ? '1' : '0');
        series.ends[1 + FAMILY_UP] = pieces->length;
        text_add_bytes(&gathered->rows, &series, sizeof series);
    }
}

static void write_family(const struct gathered *gathered, enum family family, struct text *out)
{
    const char *name = families[family].name;
    size_t name_length = strlen(name);
    text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, families[family].help, name,
                families[family].type);
    const char *pieces = gathered->pieces.data;
    const struct series *rows = (const struct series *)gathered->rows.data;
    size_t start = 0;
    for (size_t i = 0; i < gathered->rows.length / sizeof *rows; i++) {
        const size_t *ends = rows[i].ends;
        if (ends[family + 1] > ends[family]) {
            text_add_bytes(out, name, name_length);
            text_add_bytes(out, pieces + start,
                           (families[family].all_labels ? ends[0] : rows[i].identity_end) - start);
            text_add(out, "} ");
            text_add_bytes(out, pieces + ends[family], ends[family + 1] - ends[family]);
            text_add_char(out, '\n');
        }
        start = ends[FAMILY_COUNT];
    }
}

int write_prometheus(const struct subject *subject, struct text *out)
{
    struct gathered gathered = {.pieces.limit = out->limit};
    struct text *const texts[] = {&gathered.target_label, &gathered.process_label, &gathered.pieces,
                                  &gathered.rows};
    /* Growing would copy them again and again. If this much is refused, they grow as needed. */
    size_t rows = count_rows(subject);
    text_reserve(&gathered.pieces, rows * USUAL_PIECE_BYTES);
    text_reserve(&gathered.rows, rows * sizeof(struct series));
    text_clear(&gathered.pieces);
    text_clear(&gathered.rows);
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

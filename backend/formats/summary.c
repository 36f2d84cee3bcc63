/* `summary`: a target's events, for people. */
#include "row.h"

#include "escape.h"

#include <errno.h>

#define COLUMNS "%26s %-6s %7s  %-8s  "

static void write_digit_groups(const char *number, struct text *out)
{
    size_t digits = strcspn(number, ".");
    for (size_t i = 0; i < digits; i++) {
        if (i && (digits - i) % 3 == 0)
            text_add_char(out, ',');
        text_add_char(out, number[i]);
    }
    text_printf(out, "%.4s", number + digits);
}

static void write_member(const struct event *event, const struct row *row, struct text *out)
{
    struct value value = event_value(event, row->member);
    const struct reading *sum = &value.total.sum;
    SCOPED_TEXT number = {0};
    SCOPED_TEXT grouped = {0};
    SCOPED_TEXT share = {0};
    SCOPED_TEXT unit = {0};
    if (!value.error)
        write_in_units(event, row, value.total.scaled, &number);
    write_digit_groups(value.error ? "-" : text_string(&number), &grouped);
    if (sum->enabled_ns)
        text_printf(&share, "%.1f%%", 100.0 * (double)sum->running_ns / (double)sum->enabled_ns);
    if (row_unit(event, row))
        escape_field(&unit, row_unit(event, row));
    text_printf(out, COLUMNS, text_string(&grouped), text_string(&unit),
                sum->enabled_ns ? text_string(&share) : "-", state_names[value.state].bytes);
    escape_field(out, row_name(row));
    text_add_char(out, '\n');
    if (number.error || grouped.error || share.error || unit.error)
        out->error = -ENOMEM;
}

static void write_ratio_lines(const struct event *event, struct text *out)
{
    SCOPED_TEXT ratios = {0};
    if (write_group_ratios(event, &ratios) || !ratios.length)
        return;
    text_string(&ratios);
    char *rest = NULL;
    for (char *name = strtok_r(ratios.data, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        const char *ratio = strtok_r(NULL, "\n", &rest);
        text_printf(out, COLUMNS "  %s\n", ratio ? ratio : "-", "", "", "", name);
    }
}

static void write_finding_lines(const struct sweep *sweep, struct event *event, struct text *out)
{
    struct findings findings = {0};
    sweep_findings(sweep, event, WHOLE_GROUP, &findings);
    for (const struct finding *finding = findings.first; finding; finding = finding->next) {
        escape_field(out, event->name);
        text_printf(out, ": %s", finding->cause);
        if (event_access(sweep->subject->caller, event) == ACCESS_FULL) {
            text_add(out, ": ");
            escape_field(out, finding->why);
        }
        text_add_char(out, '\n');
    }
    if (findings.incomplete)
        out->error = -ENOMEM;
    findings_free(&findings);
}

static void visit(struct sweep *sweep, struct event *event)
{
    struct text *out = sweep->out;
    if (sweep->new_target) {
        escape_field(out, text_string(&sweep->target_path));
        char name[TASK_NAME_SIZE];
        target_task_name(event->target, name);
        if (*name) {
            text_add(out, " (");
            escape_field(out, name);
            text_add_char(out, ')');
        }
        text_printf(out, "\n" COLUMNS "event\n", "value", "unit", "counted", "state");
    }
    FOR_EACH_ROW (row, event)
        write_member(event, row, out);
    if (event->spec && event->spec->group)
        write_ratio_lines(event, out);
    write_finding_lines(sweep, event, sweep->context);
}

int write_summary(const struct subject *subject, struct text *out)
{
    SCOPED_TEXT findings = {.limit = out->limit};
    int result = sweep_run(&(struct sweep){.subject = subject,
                                           .wants_findings = true,
                                           .visit = visit,
                                           .out = out,
                                           .context = &findings});
    if (!out->length)
        text_add(out, "no events: make one with mkdir\n");
    if (findings.length)
        text_add_char(out, '\n');
    text_add_bytes(out, findings.data, findings.length);
    return result ? result : findings.error;
}

/* `stat.json`. */
#include "row.h"

#include "escape.h"

#include <errno.h>

struct scratch {
    struct text target; /* escaped */
    size_t rows;
};

static void write_causes(const struct sweep *sweep, struct event *event, size_t member)
{
    struct text *out = sweep->out;
    struct findings findings = {0};
    sweep_findings(sweep, event, member, &findings);
    for (const struct finding *finding = findings.first; finding; finding = finding->next) {
        if (finding == findings_find(&findings, finding->cause))
            text_printf(out, "%s\"%s\"", finding == findings.first ? "" : ",", finding->cause);
    }
    if (findings.incomplete)
        out->error = -ENOMEM;
    findings_free(&findings);
}

static void write_string_or_null(const char *string, struct text *out)
{
    if (string)
        escape_json(out, string);
    else
        text_add(out, "null");
}

static void visit(struct sweep *sweep, struct event *event)
{
    static const struct number_style style = {
        {PIECE(",\"scaled\":"), PIECE(",\"enabled_ns\":"), PIECE(",\"running_ns\":")},
        PIECE("null")};
    struct scratch *scratch = sweep->context;
    struct text *out = sweep->out;
    if (sweep->new_target) {
        scratch->target.length = 0;
        escape_json(&scratch->target, text_string(&sweep->target_path));
    }
    FOR_EACH_ROW (row, event) {
        struct value value = event_value(event, row->member);
        text_add(out, scratch->rows++ ? ",\n{\"target\":" : "\n{\"target\":");
        text_add_bytes(out, scratch->target.data, scratch->target.length);
        text_add(out, ",\"event\":");
        escape_json(out, row->name);
        text_add(out, ",\"count\":");
        write_numbers(event, row, &value, &style, out);
        text_add(out, ",\"state\":\"");
        text_add(out, state_names[value.state]);
        text_add(out, "\",\"mode\":");
        write_string_or_null(event->spec ? spec_member_mode(event->spec, row->member) : NULL, out);
        text_add(out, ",\"owner\":");
        text_add_decimal(out, event->owner.uid);
        text_add(out, ",\"unit\":");
        write_string_or_null(row_unit(event, row), out);
        text_add(out, ",\"causes\":[");
        write_causes(sweep, event, row->member);
        text_add(out, "]}");
    }
}

int write_json(const struct subject *subject, struct text *out)
{
    struct scratch scratch = {0};
    text_add_char(out, '[');
    int result = sweep_run(&(struct sweep){.subject = subject,
                                           .wants_findings = true,
                                           .visit = visit,
                                           .out = out,
                                           .context = &scratch});
    text_add(out, scratch.rows ? "\n]\n" : "]\n");
    if (scratch.target.error)
        result = -ENOMEM;
    text_free(&scratch.target);
    return result;
}

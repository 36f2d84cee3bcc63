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
        char *at = line_room(out, row, scratch->target.length);
        if (!at)
            return;
        if (scratch->rows++)
            at = PUT_LITERAL(at, ",");
        at = PUT_LITERAL(at, "\n{\"target\":");
        at = put_piece(at, text_piece(&scratch->target));
        at = put_piece(at, row_piece(row, JSON_EVENT));
        at = put_numbers(at, event, row, &value, &style);
        at = PUT_LITERAL(at, ",\"state\":\"");
        at = put_piece(at, state_names[value.state]);
        text_end_at(out, put_piece(at, row_piece(row, JSON_END)));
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

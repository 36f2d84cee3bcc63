#include "model.h"

#include "escape.h"

#include <errno.h>

static void write_json_or_null(struct text *out, const char *string)
{
    if (string)
        escape_json(out, string);
    else
        text_add(out, "null");
}

static struct row write_row(const struct event *event, unsigned member, struct text *out)
{
    const struct spec *spec = event->spec;
    const char *mode = spec ? spec_member_mode(spec, member) : NULL;
    const char *unit = spec ? spec->members[member].unit : NULL;
    uid_t owner = event->owner.uid;
    SCOPED_TEXT path = {0};
    text_add(&path, event->name);
    if (spec && spec->group)
        text_printf(&path, "/%s", spec->members[member].name);
    const char *name = text_string(&path);
    struct row row = {.member = member, .has_scale = spec && spec->members[member].scale != 1};

    row.starts[STAT_EVENT] = (unsigned)out->length;
    text_add_char(out, '\t');
    escape_field(out, name);
    text_add_char(out, '\t');

    row.starts[STAT_END] = (unsigned)out->length;
    text_printf(out, "\t%s\t%u\n", mode ? mode : "-", owner);

    row.starts[EVENT_LABEL] = (unsigned)out->length;
    text_add(out, ",event=");
    escape_prometheus(out, name);

    row.starts[OTHER_LABELS] = (unsigned)out->length;
    text_printf(out, ",mode=\"%s\",owner=\"%u\"", mode ? mode : "", owner);
    if (unit) {
        text_add(out, ",unit=");
        escape_prometheus(out, unit);
    }

    row.starts[JSON_EVENT] = (unsigned)out->length;
    text_add(out, ",\"event\":");
    escape_json(out, name);
    text_add(out, ",\"count\":");

    row.starts[JSON_END] = (unsigned)out->length;
    text_add(out, "\",\"mode\":");
    write_json_or_null(out, mode);
    text_printf(out, ",\"owner\":%u,\"unit\":", owner);
    write_json_or_null(out, unit);
    text_add(out, ",\"causes\":[");

    row.starts[ROW_NAME] = (unsigned)out->length;
    text_add_bytes(out, name, path.length + 1);
    row.starts[ROW_PIECE_COUNT] = (unsigned)out->length;
    if (path.error)
        out->error = path.error;
    return row;
}

int rows_make(const struct event *event, struct rows *out)
{
    const struct spec *spec = event->spec;
    unsigned first = 0;
    while (spec && spec->members[first].hidden)
        first++;
    unsigned count = spec ? (unsigned)spec->member_count - first : 1;
    if (!count || count > GROUP_MEMBER_LIMIT)
        return -E2BIG;
    struct row drafts[GROUP_MEMBER_LIMIT];
    SCOPED_TEXT strings = {0};
    for (unsigned i = 0; i < count; i++)
        drafts[i] = write_row(event, first + i, &strings);
    size_t size = count * sizeof(struct row) + strings.length;
    struct row *rows = strings.error ? NULL : malloc(size);
    if (!rows)
        return -ENOMEM;

    const char *text = memcpy(rows + count, text_string(&strings), strings.length);
    for (unsigned i = 0; i < count; i++) {
        rows[i] = drafts[i];
        rows[i].text = text;
    }
    *out = (struct rows){rows, count, (unsigned)size};
    return 0;
}

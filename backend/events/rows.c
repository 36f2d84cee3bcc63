/* The text of an event's rows that never changes, made once and kept in one block. */
#include "model.h"

#include "escape.h"

#include <errno.h>

/* Where each of a row's strings ends in the text. */
struct ends {
    size_t field;
    size_t ending;
    size_t event_label;
    size_t labels;
    size_t name;
};

static struct ends write_strings(const struct event *event, size_t member, struct text *out)
{
    const struct spec *spec = event->spec;
    const char *mode = spec ? spec_member_mode(spec, member) : NULL;
    SCOPED_TEXT name = {0};
    text_add(&name, event->name);
    if (spec && spec->group) {
        text_add_char(&name, '/');
        text_add(&name, spec->members[member].name);
    }

    struct ends ends;
    text_add_char(out, '\t');
    escape_field(out, text_string(&name));
    text_add_char(out, '\t');
    ends.field = out->length;
    text_printf(out, "\t%s\t%u\n", mode ? mode : "-", event->owner.uid);
    ends.ending = out->length;
    text_add(out, ",event=");
    escape_prometheus(out, text_string(&name));
    ends.event_label = out->length;
    text_printf(out, ",mode=\"%s\",owner=\"%u\"", mode ? mode : "", event->owner.uid);
    if (spec && spec->members[member].unit) {
        text_add(out, ",unit=");
        escape_prometheus(out, spec->members[member].unit);
    }
    ends.labels = out->length;
    text_add_bytes(out, text_string(&name), name.length + 1);
    ends.name = out->length;
    if (name.error)
        out->error = name.error;
    return ends;
}

int rows_prepare(struct event *event)
{
    const struct spec *spec = event->spec;
    unsigned first = 0;
    while (spec && spec->members[first].hidden)
        first++;
    unsigned count = spec ? (unsigned)spec->member_count - first : 1;
    if (!count || count > GROUP_MEMBER_LIMIT)
        return -E2BIG;
    struct ends ends[GROUP_MEMBER_LIMIT];
    SCOPED_TEXT strings = {0};
    for (unsigned i = 0; i < count; i++)
        ends[i] = write_strings(event, first + i, &strings);
    size_t size = count * sizeof(struct row) + strings.length;
    struct row *rows = strings.error ? NULL : malloc(size);
    if (!rows)
        return -ENOMEM;

    const char *bytes = memcpy(rows + count, text_string(&strings), strings.length);
    for (unsigned i = 0; i < count; i++) {
        size_t start = i ? ends[i - 1].name : 0;
        rows[i] = (struct row){
            .member = first + i,
            .has_scale = spec && spec->members[first + i].scale != 1,
            .event_label_length = (unsigned short)(ends[i].event_label - ends[i].ending),
            .name = bytes + ends[i].labels,
            .field = {bytes + start, ends[i].field - start},
            .ending = {bytes + ends[i].field, ends[i].ending - ends[i].field},
            .labels = {bytes + ends[i].ending, ends[i].labels - ends[i].ending},
        };
    }
    event->rows = rows;
    event->row_count = count;
    event->rows_size = (unsigned)size;
    return 0;
}

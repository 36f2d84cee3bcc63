#include "row.h"

const struct row *subject_row(const struct subject *subject)
{
    const struct row *rows = subject->event->rows;
    return subject->member == WHOLE_GROUP ? NULL : &rows[subject->member - rows[0].member];
}

const char *subject_name(const struct subject *subject)
{
    return subject->member == WHOLE_GROUP ? subject->event->name : subject_row(subject)->name;
}

const char *row_unit(const struct event *event, const struct row *row)
{
    return event->spec ? event->spec->members[row->member].unit : NULL;
}

void write_in_units(const struct event *event, const struct row *row, unsigned __int128 scaled,
                    struct text *out)
{
    if (!row->has_scale) {
        text_add_decimal(out, scaled);
        return;
    }
    /* Never an exponent, which shell arithmetic and sort -n misread. */
    text_printf(out, "%.12Lf", (long double)scaled * event->spec->members[row->member].scale);
    while (!out->error && out->data[out->length - 1] == '0' && out->data[out->length - 2] != '.')
        out->length--;
}

int write_group_ratios(const struct event *event, struct text *out)
{
    uint64_t counts[GROUP_MEMBER_LIMIT] = {0};
    for (size_t member = 0; member < event->spec->member_count; member++) {
        struct value value = event_value(event, member);
        if (value.error)
            return value.error;
        counts[member] = value.total.sum.count;
    }
    spec_write_ratios(event->spec, counts, out);
    return 0;
}

#include "row.h"

#include <stdio.h>

const struct row *subject_row(const struct subject *subject)
{
    const struct row *rows = subject->event->rows.each;
    return subject->member == WHOLE_GROUP ? NULL : &rows[subject->member - rows[0].member];
}

const char *subject_name(const struct subject *subject)
{
    return subject->member == WHOLE_GROUP ? subject->event->name : row_name(subject_row(subject));
}

const char *row_unit(const struct event *event, const struct row *row)
{
    return event->spec ? event->spec->members[row->member].unit : NULL;
}

char *put_times_scale(char *at, unsigned __int128 scaled, double scale)
{
    /* Never an exponent, which shell arithmetic and sort -n misread. */
    at += snprintf(at, IN_UNITS_BYTES, "%.12Lf", (long double)scaled * scale);
    while (at[-1] == '0' && at[-2] != '.')
        at--;
    return at;
}

void write_in_units(const struct event *event, const struct row *row, unsigned __int128 scaled,
                    struct text *out)
{
    char *at = text_room(out, in_units_bytes(row));
    if (at)
        text_end_at(out, put_in_units(at, event, row, scaled));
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

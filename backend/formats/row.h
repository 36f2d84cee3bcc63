/* One line of values: a member of an event, or one of its parts. */
#pragma once

#include "../events/sweep.h"

/* NULL for plain events. */
const char *row_unit(const struct event *event, const struct row *row);
/* Times the unit scale, if the member has one. */
void write_in_units(const struct event *event, const struct row *row, unsigned __int128 scaled,
                    struct text *out);

/* What a format writes between count, scaled, enabled_ns and running_ns, and for no value. */
struct number_style {
    struct piece between[3];
    struct piece missing;
};

#define PIECE(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static inline void write_number(bool present, uint64_t number, const struct number_style *style,
                                struct text *out)
{
    if (present)
        text_add_decimal(out, number);
    else
        text_add_piece(out, style->missing);
}

/* Inline, so that each format's own short pieces need no call to memcpy. */
static inline void write_numbers(const struct event *event, const struct row *row,
                                 const struct value *value, const struct number_style *style,
                                 struct text *out)
{
    const struct reading *sum = &value->total.sum;
    write_number(!value->error, sum->count, style, out);
    text_add_piece(out, style->between[0]);
    if (value->error)
        text_add_piece(out, style->missing);
    else
        write_in_units(event, row, value->total.scaled, out);
    text_add_piece(out, style->between[1]);
    write_number(value->has_times, sum->enabled_ns, style, out);
    text_add_piece(out, style->between[2]);
    write_number(value->has_times, sum->running_ns, style, out);
}

#define FOR_EACH_ROW(each, event)                                                                  \
    for (const struct row *(each) = (event)->rows; (each) < (event)->rows + (event)->row_count;    \
         (each)++)

/* NULL for a whole group. */
const struct row *subject_row(const struct subject *subject);
/* GROUP/MEMBER for a member, else the event's name. */
const char *subject_name(const struct subject *subject);

/* `name value` lines, or -errno if the group has no values. */
int write_group_ratios(const struct event *event, struct text *out);

/* One line of values: a member of an event, or one of its parts. */
#pragma once

#include "../events/sweep.h"
#include "put.h"

#include <float.h>

/* NULL for plain events. */
const char *row_unit(const struct event *event, const struct row *row);

enum {
    /* The widest count times the largest double, with its fraction. */
    IN_UNITS_BYTES = WIDE_DECIMAL_BYTES + DBL_MAX_10_EXP + 16,
    /* All of a line of any format, but for `scaled`, and its target's and its row's pieces. */
    LINE_BYTES = 3 * DECIMAL_BYTES + 128
};

static inline size_t in_units_bytes(const struct row *row)
{
    return row->has_scale ? IN_UNITS_BYTES : WIDE_DECIMAL_BYTES;
}

char *put_times_scale(char *at, unsigned __int128 scaled, double scale);

/* Times the unit scale, if the member has one. */
static inline char *put_in_units(char *at, const struct event *event, const struct row *row,
                                 unsigned __int128 scaled)
{
    if (row->has_scale)
        return put_times_scale(at, scaled, event->spec->members[row->member].scale);
    return scaled > UINT64_MAX ? put_wide_decimal(at, scaled) : put_decimal(at, (uint64_t)scaled);
}

void write_in_units(const struct event *event, const struct row *row, unsigned __int128 scaled,
                    struct text *out);

/* Room for a line of the row that has `target_length` bytes about its target, or NULL. */
static inline char *line_room(struct text *out, const struct row *row, size_t target_length)
{
    return text_room(out, target_length + row_pieces(row, 0, ROW_NAME).length +
                              in_units_bytes(row) + LINE_BYTES);
}

/* What a format writes between count, scaled, enabled_ns and running_ns, and for no value. */
struct number_style {
    struct piece between[3];
    struct piece missing;
};

/* Inline, so that each format's own short pieces need no call to memcpy. */
static inline char *put_numbers(char *at, const struct event *event, const struct row *row,
                                const struct value *value, const struct number_style *style)
{
    const struct reading *sum = &value->total.sum;
    at = value->error ? put_piece(at, style->missing) : put_decimal(at, sum->count);
    at = put_piece(at, style->between[0]);
    at = value->error ? put_piece(at, style->missing)
                      : put_in_units(at, event, row, value->total.scaled);
    at = put_piece(at, style->between[1]);
    at = value->has_times ? put_decimal(at, sum->enabled_ns) : put_piece(at, style->missing);
    at = put_piece(at, style->between[2]);
    return value->has_times ? put_decimal(at, sum->running_ns) : put_piece(at, style->missing);
}

#define FOR_EACH_ROW(one, event)                                                                   \
    for (const struct row *(one) = (event)->rows.each;                                             \
         (one) < (event)->rows.each + (event)->rows.count; (one)++)

/* NULL for a whole group. */
const struct row *subject_row(const struct subject *subject);
/* GROUP/MEMBER for a member, else the event's name. */
const char *subject_name(const struct subject *subject);

/* `name value` lines, or -errno if the group has no values. */
int write_group_ratios(const struct event *event, struct text *out);

/* The members of an event that users see, with the text that each sweep would otherwise make. */
#pragma once

#include "text.h"

struct event;

enum row_piece {
    STAT_EVENT,   /* the column, between tabs */
    STAT_END,     /* the last two columns */
    EVENT_LABEL,  /* of `metrics.prom` */
    OTHER_LABELS, /* likewise, but for the target's */
    JSON_EVENT,   /* from the target's value to the count's */
    JSON_END,     /* from the state's value to the causes' */
    ROW_NAME,     /* GROUP/MEMBER, or the event's; as typed, and with its terminator */
    ROW_PIECE_COUNT
};

struct row {
    const char *text;
    unsigned member;
    bool has_scale;
    unsigned starts[ROW_PIECE_COUNT + 1]; /* in `text` */
};

struct rows {
    struct row *each; /* one block, with their text; a name that did not resolve has one row */
    unsigned count;
    unsigned size;
};

/* Once the event has opened or been refused. Returns 0 or -errno. */
int rows_make(const struct event *event, struct rows *out);

/* The pieces from `first` to `last`. */
static inline struct piece row_pieces(const struct row *row, enum row_piece first,
                                      enum row_piece last)
{
    return (struct piece){row->text + row->starts[first],
                          row->starts[last + 1] - row->starts[first]};
}

static inline struct piece row_piece(const struct row *row, enum row_piece which)
{
    return row_pieces(row, which, which);
}

static inline const char *row_name(const struct row *row)
{
    return row_piece(row, ROW_NAME).bytes;
}

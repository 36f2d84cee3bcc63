/* Every file of the tree is one row of a table. */
#pragma once

#include "node.h"

/* The kinds of directory that a file is in. */
enum place {
    IN_ROOT = 1 << 0,
    IN_TARGET = 1 << 1,
    IN_SINGLE = 1 << 2, /* an event that is no group */
    IN_GROUP = 1 << 3,
    IN_MEMBER = 1 << 4,
    IN_SAMPLING = 1 << 5 /* a single event or a member that samples */
};

struct file {
    const char *name;
    unsigned places;
    enum access access; /* what it needs over its event */
    /* NULL for the stream, which opens by name but is not listed. */
    int (*write_text)(const struct subject *subject, struct text *out);
    int (*take_input)(const struct subject *subject, const char *input, size_t size);
    /* Its text is taken to be below row_bytes for each row, or for one if this is NULL. */
    size_t (*count_rows)(const struct subject *subject);
    size_t row_bytes;
};

/* The file after `previous` in a directory; the first for NULL, and NULL after the last. */
const struct file *file_next(const struct meaning *directory, const struct file *previous);
const struct file *file_find(const struct meaning *directory, const char *name);
bool file_is_in_targets(const char *name);
/* Returns 0 or -EACCES. */
int file_check_access(const struct meaning *meaning, const struct caller *caller);

static inline struct subject subject_of(const struct meaning *meaning, const struct caller *caller)
{
    return (struct subject){caller, meaning->target, meaning->event, meaning->member};
}

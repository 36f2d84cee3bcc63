/* The lines of `samples` and `stream`. */
#pragma once

#include "records.h"

/* For one run of lines, whose samples stay in place. Starts with its first two fields set. */
struct line_writer {
    const struct layout *layout;
    struct text *out;
    const struct sample *last; /* whose pid, tid, cpu and period are the text at `start` */
    size_t start;
    size_t length;
};

void lines_write_header(struct text *out);
void lines_write_sample(struct line_writer *writer, const struct sample *sample);
/* "# lost 3". Writes nothing for a count of 0. */
void lines_write_missing(const char *how, uint64_t count, struct text *out);

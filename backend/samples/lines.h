/* The lines of `samples` and `stream`. */
#pragma once

#include "records.h"

void lines_write_header(struct text *out);
void lines_write_sample(const struct layout *layout, const struct sample *sample, struct text *out);
/* "# lost 3". Writes nothing for a count of 0. */
void lines_write_missing(const char *how, uint64_t count, struct text *out);
/* PERF_SAMPLE_DATA_SRC in words: "L1 hit", "remote RAM", or "-" if it names no level. */
void lines_write_source(uint64_t source, struct text *out);

/* Where a load found its data. */
#pragma once

#include "text.h"

/* PERF_SAMPLE_DATA_SRC in words: "L1 hit", "remote RAM", or "-" if it names no level. */
void data_source_write(uint64_t source, struct text *out);

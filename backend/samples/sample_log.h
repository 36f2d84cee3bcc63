/* The newest samples in time order, numbered from 0. Not thread-safe. */
#pragma once

#include "../symbols/budget.h"
#include "records.h"

struct chunk;

struct sample_log {
    struct budget budget;
    size_t keep;
    size_t sample_size;
    uint64_t first;  /* the oldest that is kept */
    uint64_t end;    /* the number of the next */
    uint64_t sealed; /* streams may have read those below, so they keep their numbers */
    struct chunk *chunks;
    struct chunk *recent; /* where the last look-up ended */
};

void sample_log_init(struct sample_log *log, const struct layout *layout, size_t keep,
                     struct account *account);
/* Drops the oldest if `keep` or the account demands it. */
void sample_log_add(struct sample_log *log, const struct sample *sample);
/* From `first` to below `end`. The memory fields are there only if the layout has one. */
const struct sample *sample_log_at(struct sample_log *log, uint64_t number);
/* Frees every sample. The numbering goes on. */
void sample_log_clear(struct sample_log *log);

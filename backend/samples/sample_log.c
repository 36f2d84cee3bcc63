#include "sample_log.h"

#include "hash.h"

enum {
    CHUNK_SAMPLES = 512
};

struct chunk {
    struct chunk *prev, *next;
    uint64_t first;
    _Alignas(struct sample) char samples[];
};

void sample_log_init(struct sample_log *log, const struct layout *layout, size_t keep,
                     struct account *account)
{
    *log = (struct sample_log){
        .budget = {.account = account, .limit = SIZE_MAX},
        .keep = keep,
        .sample_size = layout->fields & MEMORY_FIELDS ? sizeof(struct sample)
                                                      : offsetof(struct sample, address),
    };
}

static size_t chunk_size(const struct sample_log *log)
{
    /* The last sample has room for a whole struct, so that a pointer to it is valid as one. */
    return sizeof(struct chunk) + (CHUNK_SAMPLES - 1) * log->sample_size + sizeof(struct sample);
}

static struct sample *slot(struct sample_log *log, uint64_t number)
{
    struct chunk *chunk = log->chunks->prev;
    if (number < chunk->first) {
        chunk = log->recent ? log->recent : log->chunks;
        while (number < chunk->first)
            chunk = chunk->prev;
        while (number >= chunk->first + CHUNK_SAMPLES)
            chunk = chunk->next;
        log->recent = chunk;
    }
    return (struct sample *)(chunk->samples + (number - chunk->first) * log->sample_size);
}

const struct sample *sample_log_at(struct sample_log *log, uint64_t number)
{
    return slot(log, number);
}

static struct chunk *take_oldest(struct sample_log *log)
{
    struct chunk *chunk = log->chunks;
    DL_DELETE(log->chunks, chunk);
    log->recent = NULL;
    uint64_t first = log->chunks ? log->chunks->first : log->end;
    if (log->first < first)
        log->first = first;
    return chunk;
}

static bool make_room(struct sample_log *log)
{
    if (log->chunks && log->end < log->chunks->prev->first + CHUNK_SAMPLES)
        return true;
    bool oldest_is_spent = log->chunks && log->chunks->first + CHUNK_SAMPLES <= log->first;
    struct chunk *chunk = oldest_is_spent ? NULL : budget_alloc(&log->budget, chunk_size(log));
    if (!chunk && log->chunks)
        chunk = take_oldest(log);
    if (!chunk)
        return false;
    chunk->first = log->end;
    DL_APPEND(log->chunks, chunk);
    return true;
}

void sample_log_add(struct sample_log *log, const struct sample *sample)
{
    if (!make_room(log)) {
        log->first = ++log->end;
        return;
    }
    /* A CPU can be interrupted between reading the clock and finishing its record. */
    uint64_t lowest = log->first > log->sealed ? log->first : log->sealed;
    uint64_t number = log->end++;
    for (; number > lowest && slot(log, number - 1)->time_ns > sample->time_ns; number--)
        memcpy(slot(log, number), slot(log, number - 1), log->sample_size);
    memcpy(slot(log, number), sample, log->sample_size);
    if (log->end - log->first > log->keep)
        log->first++;
}

void sample_log_clear(struct sample_log *log)
{
    while (log->chunks)
        budget_free(&log->budget, take_oldest(log), chunk_size(log));
}

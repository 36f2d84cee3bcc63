/* Each distinct place in code and each distinct name, kept once. */
#pragma once

#include "budget.h"
#include "hash.h"
#include "protocol.h"

struct symbol {
    UT_hash_handle hh;
    size_t name_length;
    size_t length;
    char text[]; /* "name<tab>object", escaped */
};

struct tally {
    uint64_t samples;
    uint64_t weight;
};

struct place {
    struct content content;
    uint64_t offset; /* in the file; the address itself where there is no file */
};

struct location {
    struct place place;
    const struct symbol *symbol; /* the object's own short name, unless `named` */
    uint64_t symbol_offset;
    bool named;
    struct tally tally;    /* of the samples taken right here */
    struct location *next; /* in its object's list of those that have no name yet */
    UT_hash_handle hh;
};

struct locations {
    struct budget budget;
    struct location *table; /* oldest first */
    struct symbol *symbols;
};

static inline void tally_add(struct tally *sum, struct tally more)
{
    sum->samples += more.samples;
    sum->weight += more.weight;
}

/* Runs for each frame of each sample, where uthash's own function would cost the most. */
static inline unsigned hash_pair(uint64_t first, uint64_t second)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t mixed = (first * golden + second) * golden;
    return (unsigned)(((mixed ^ (mixed >> 32)) * golden) >> 32);
}

/* Call it after an addition. uthash waits for a chain of ten, and each link is a cache miss. */
static inline void hash_keep_sparse(UT_hash_table *table)
{
    int out_of_memory = 0;
    if (table->num_items > table->num_buckets)
        HASH_EXPAND_BUCKETS(hh, table, out_of_memory);
    (void)out_of_memory; /* the table is only slower then */
}

/* The next three return NULL when the budget is spent. */
const struct symbol *locations_symbol(struct locations *locations, const char *name,
                                      const char *object);
struct location *locations_add(struct locations *locations, const struct place *place,
                               const struct symbol *object);
/* A frame that stands for every process of that name. */
struct location *locations_of_process(struct locations *locations,
                                      const char name[PROCESS_NAME_SIZE]);

struct location *locations_find(const struct locations *locations, const struct place *place);
void locations_clear(struct locations *locations);

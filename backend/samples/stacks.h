/* Each distinct call stack, kept once: a frame is a location and the frame that called it. */
#pragma once

#include "../symbols/locations.h"

struct call {
    const struct frame *caller; /* NULL for the outermost */
    const struct location *location;
};

struct frame {
    struct call call;
    size_t index;       /* its place in the table; a caller's is lower */
    struct tally tally; /* of the samples whose stack ends here */
    UT_hash_handle hh;
};

struct stacks {
    struct budget budget;
    struct frame *table;
    size_t named; /* a reader has had the names of this many looked up; 0 after stacks_clear */
};

/* Returns NULL when the budget is spent, or if `location` is NULL. */
struct frame *stacks_enter(struct stacks *stacks, const struct frame *caller,
                           const struct location *location);
void stacks_clear(struct stacks *stacks);

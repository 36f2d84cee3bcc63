#include "stacks.h"

struct frame *stacks_enter(struct stacks *stacks, const struct frame *caller,
                           const struct location *location)
{
    if (!location)
        return NULL;
    struct call call = {caller, location};
    unsigned hash = hash_pair((uintptr_t)caller, (uintptr_t)location);
    struct frame *frame = NULL;
    HASH_FIND_BYHASHVALUE(hh, stacks->table, &call, sizeof call, hash, frame);
    if (frame)
        return frame;
    frame = budget_alloc(&stacks->budget, sizeof *frame);
    if (!frame)
        return NULL;
    frame->call = call;
    frame->index = HASH_COUNT(stacks->table);
    HASH_ADD_BYHASHVALUE(hh, stacks->table, call, sizeof call, hash, frame);
    if (HASH_ADDED(frame)) {
        hash_keep_sparse(frame->hh.tbl);
        return frame;
    }
    budget_free(&stacks->budget, frame, sizeof *frame);
    return NULL;
}

void stacks_clear(struct stacks *stacks)
{
    struct frame *frame = stacks->table;
    HASH_CLEAR(hh, stacks->table);
    stacks->named = 0;
    for (struct frame *next = NULL; frame; frame = next) {
        next = frame->hh.next;
        budget_free(&stacks->budget, frame, sizeof *frame);
    }
}

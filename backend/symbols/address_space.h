/* The executable mappings of one process. */
#pragma once

#include "objects.h"

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    struct object *object; /* NULL for anonymous memory */
};

/* Starts as {0}. Each mapping holds a reference to its object. */
struct address_space {
    struct mapping *mappings; /* ascending, with no overlap */
    size_t count;
    size_t capacity;
};

/* Replaces whatever it overlaps. With no memory for that, the space is left empty, never stale. */
void address_space_map(struct address_space *space, struct objects *objects,
                       const struct mapping *mapping);
/* Maps everything that `from` has. */
void address_space_map_all(struct address_space *space, struct objects *objects,
                           const struct address_space *from);
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);
void address_space_clear(struct address_space *space, struct objects *objects);

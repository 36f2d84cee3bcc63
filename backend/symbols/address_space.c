#include "address_space.h"

enum {
    FIRST_CAPACITY = 8,
    MOST_PIECES = 3 /* a mapping, and both ends of one that it splits */
};

/* The index of the first mapping that ends above the address. */
static size_t first_above(const struct address_space *space, uint64_t address)
{
    size_t low = 0;
    size_t high = space->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
    size_t index = first_above(space, address);
    bool inside = index < space->count && space->mappings[index].start <= address;
    return inside ? &space->mappings[index] : NULL;
}

static bool make_room(struct address_space *space, struct budget *budget)
{
    if (space->count + MOST_PIECES <= space->capacity)
        return true;
    size_t capacity = space->capacity ? 2 * space->capacity : FIRST_CAPACITY;
    struct mapping *mappings = budget_alloc(budget, capacity * sizeof *mappings);
    if (!mappings)
        return false;
    if (space->count)
        memcpy(mappings, space->mappings, space->count * sizeof *mappings);
    budget_free(budget, space->mappings, space->capacity * sizeof *mappings);
    space->mappings = mappings;
    space->capacity = capacity;
    return true;
}

void address_space_map(struct address_space *space, struct objects *objects,
                       const struct mapping *mapping)
{
    if (mapping->start >= mapping->end)
        return;
    if (!make_room(space, &objects->budget)) {
        address_space_clear(space, objects);
        return;
    }
    struct mapping *all = space->mappings;
    size_t first = first_above(space, mapping->start);
    size_t after = first;
    while (after < space->count && all[after].start < mapping->end)
        after++;

    struct mapping pieces[MOST_PIECES];
    size_t count = 0;
    if (first < after && all[first].start < mapping->start) {
        pieces[count] = all[first];
        pieces[count++].end = mapping->start;
    }
    pieces[count++] = *mapping;
    if (first < after && all[after - 1].end > mapping->end) {
        pieces[count] = all[after - 1];
        pieces[count].offset += mapping->end - pieces[count].start;
        pieces[count++].start = mapping->end;
    }

    for (size_t i = 0; i < count; i++)
        if (pieces[i].object)
            pieces[i].object->references++;
    for (size_t i = first; i < after; i++)
        objects_put(objects, all[i].object);
    memmove(all + first + count, all + after, (space->count - after) * sizeof *all);
    memcpy(all + first, pieces, count * sizeof *all);
    space->count = space->count - (after - first) + count;
}

void address_space_map_all(struct address_space *space, struct objects *objects,
                           const struct address_space *from)
{
    for (size_t i = 0; i < from->count; i++)
        address_space_map(space, objects, &from->mappings[i]);
}

void address_space_clear(struct address_space *space, struct objects *objects)
{
    for (size_t i = 0; i < space->count; i++)
        objects_put(objects, space->mappings[i].object);
    budget_free(&objects->budget, space->mappings, space->capacity * sizeof *space->mappings);
    *space = (struct address_space){0};
}

/* Arrays that grow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `needed` items. False, with the array as it was, when out of memory. */
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((needed) <= (capacity) ||                                                                     \
     array_grow(&(items), &(capacity), needed, sizeof(__typeof__(*(items)))))

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

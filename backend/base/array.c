#include "array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
    size_t count = 2 * *capacity > needed ? 2 * *capacity : needed;
    void *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, count, item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = count;
    return true;
}

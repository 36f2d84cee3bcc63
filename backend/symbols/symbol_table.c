#include "symbol_table.h"

#include <stdlib.h>

void symbol_table_add(struct symbol_table *table, const struct range *range)
{
    text_add_bytes(&table->ranges, range, sizeof *range);
}

struct range *symbol_table_ranges(const struct symbol_table *table, size_t *count)
{
    *count = table->ranges.length / sizeof(struct range);
    return (struct range *)table->ranges.data;
}

static int compare_starts(const void *left, const void *right)
{
    const struct range *first = left;
    const struct range *second = right;
    return (first->start > second->start) - (first->start < second->start);
}

int symbol_table_sort(struct symbol_table *table)
{
    size_t count = 0;
    struct range *ranges = symbol_table_ranges(table, &count);
    size_t in_order = 1;
    while (in_order < count && ranges[in_order - 1].start <= ranges[in_order].start)
        in_order++;
    if (in_order < count)
        qsort(ranges, count, sizeof *ranges, compare_starts);
    uint64_t reach = 0;
    for (size_t i = 0; i < count; i++) {
        if (reach < ranges[i].end)
            reach = ranges[i].end;
        ranges[i].reach = reach;
    }
    text_string(&table->names);
    return table->ranges.error ? table->ranges.error : table->names.error;
}

/* Of two aliases, the one that perf would show: fewer leading underscores, then the longer. */
static bool is_better(const struct symbol_table *table, const struct range *range,
                      const struct range *best)
{
    if (range->start != best->start && !table->rank_decides)
        return range->start > best->start;
    if (range->rank != best->rank)
        return range->rank > best->rank;
    const char *name = table->names.data + range->name;
    const char *other = table->names.data + best->name;
    if (strspn(name, "_") != strspn(other, "_"))
        return strspn(name, "_") < strspn(other, "_");
    return strlen(name) >= strlen(other);
}

const struct range *symbol_table_find(const struct symbol_table *table, uint64_t offset)
{
    size_t high = 0;
    const struct range *ranges = symbol_table_ranges(table, &high);
    size_t low = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct range *best = NULL;
    while (low-- > 0 && ranges[low].reach > offset)
        if (ranges[low].end > offset && (!best || is_better(table, &ranges[low], best)))
            best = &ranges[low];
    return best;
}

void symbol_table_free(struct symbol_table *table)
{
    text_free(&table->ranges);
    text_free(&table->names);
}

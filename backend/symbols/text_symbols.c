/* Symbols that come as lines of text. The names stay where they are, with terminators put in. */
#include "symbol_table.h"

#include <stdlib.h>
#include <unistd.h>

/* Ends the next line in place. */
static char *take_line(struct symbol_table *table, size_t *position)
{
    if (*position >= table->names.length)
        return NULL;
    char *line = table->names.data + *position;
    char *end = memchr(line, '\n', table->names.length - *position);
    if (!end)
        end = table->names.data + table->names.length;
    *position += (size_t)(end - line) + 1;
    *end = '\0';
    if (end > line && end[-1] == '\r')
        end[-1] = '\0';
    return line;
}

static uint32_t position_of(const struct symbol_table *table, const char *name)
{
    return (uint32_t)(name - table->names.data);
}

/* "START SIZE name", both numbers in hex. */
int symbol_table_parse_jit_map(struct symbol_table *table)
{
    table->rank_decides = true;
    size_t position = 0;
    for (char *at = NULL; (at = take_line(table, &position));) {
        uint64_t start = strtoull(at, &at, 16);
        uint64_t size = strtoull(at, &at, 16);
        size_t blanks = strspn(at, " \t");
        uint32_t name = position_of(table, at + blanks);
        if (size && blanks && at[blanks])
            symbol_table_add(table, &(struct range){start, start + size, 0, name, name});
    }
    return symbol_table_sort(table);
}

enum kernel_rank {
    NOT_CODE,
    WEAK_CODE,
    LOCAL_CODE,
    GLOBAL_CODE
};

static enum kernel_rank rank_of(char type, const char *name)
{
    if (strcmp(name, "_etext") == 0 || strcmp(name, "_einittext") == 0)
        return NOT_CODE;
    if (type == 'T')
        return GLOBAL_CODE;
    if (type == 't')
        return LOCAL_CODE;
    return type == 'W' || type == 'w' ? WEAK_CODE : NOT_CODE;
}

/* What follows the name: "[module]", "[bpf]", or the next line. */
static const char *module_of(const struct symbol_table *table, const struct range *range)
{
    const char *name = table->names.data + range->name;
    size_t after = range->name + strlen(name) + 1;
    return after < table->names.length && table->names.data[after] == '['
               ? table->names.data + after
               : "";
}

bool kernel_range_is_loadable(const struct symbol_table *table, const struct range *range)
{
    return *module_of(table, range) != '\0';
}

/* kallsyms has no sizes. A symbol ends at the next, and a module's last one with its page. */
static void give_ends(struct symbol_table *table)
{
    size_t count = 0;
    struct range *ranges = symbol_table_ranges(table, &count);
    uint64_t page_mask = (uint64_t)sysconf(_SC_PAGESIZE) - 1;
    const struct range *next = NULL;
    for (size_t i = count; i-- > 0;) {
        struct range *range = &ranges[i];
        if (i + 1 < count && range[1].start > range->start)
            next = &range[1];
        if (range->rank == NOT_CODE)
            continue;
        const char *module = module_of(table, range);
        /* Each BPF program is on its own. */
        bool adjoins =
            next && strcmp(module, module_of(table, next)) == 0 && strcmp(module, "[bpf]") != 0;
        uint64_t page_end = (range->start | page_mask) + 1;
        range->end = adjoins || (next && next->start < page_end) ? next->start : page_end;
    }
}

/* "ADDRESS TYPE name", then a tab and "[module]". Addresses are 0 for those not to see them. */
int symbol_table_parse_kallsyms(struct symbol_table *table)
{
    size_t position = 0;
    for (char *at = NULL; (at = take_line(table, &position));) {
        uint64_t start = strtoull(at, &at, 16);
        if (!start || !at[0] || !at[1] || !at[2])
            continue;
        char *name = at + 3;
        *strchrnul(name, '\t') = '\0';
        symbol_table_add(table, &(struct range){start, start, 0, position_of(table, name),
                                                rank_of(at[1], name)});
    }
    int result = symbol_table_sort(table);
    give_ends(table);
    return result ? result : symbol_table_sort(table);
}

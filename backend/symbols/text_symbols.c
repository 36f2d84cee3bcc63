/* Symbols that come as lines of text. */
#include "symbol_table.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_lines(struct symbol_table *table, int file,
                      void (*add)(struct symbol_table *table, char *line))
{
    struct stat status;
    if (fstat(file, &status) || (table->names.limit && (size_t)status.st_size > table->names.limit))
        return -EFBIG;
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    FILE *stream = fdopen(copy, "r");
    if (!stream) {
        close(copy);
        return -ENOMEM;
    }
    char buffer[1 << 16];
    setvbuf(stream, buffer, _IOFBF, sizeof buffer);
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0;
         !table->names.error && (length = getline(&line, &capacity, stream)) > 0;) {
        while (length && (line[length - 1] == '\n' || line[length - 1] == '\r'))
            line[--length] = '\0';
        add(table, line);
    }
    free(line);
    int result = ferror(stream) ? -EIO : 0;
    fclose(stream);
    return result ? result : symbol_table_sort(table);
}

static uint32_t add_name(struct symbol_table *table, const char *name)
{
    uint32_t position = (uint32_t)table->names.length;
    text_add_bytes(&table->names, name, strlen(name) + 1);
    return position;
}

/* "START SIZE name", both numbers in hex. */
static void add_jit_line(struct symbol_table *table, char *at)
{
    uint64_t start = strtoull(at, &at, 16);
    uint64_t size = strtoull(at, &at, 16);
    size_t blanks = strspn(at, " \t");
    if (!size || !blanks || !at[blanks])
        return;
    uint32_t name = add_name(table, at + blanks);
    symbol_table_add(table, &(struct range){start, start + size, 0, name, name});
}

int symbol_table_read_jit_map(struct symbol_table *table, int file)
{
    table->rank_decides = true;
    return read_lines(table, file, add_jit_line);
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

/* Kept after the name: "[module]", "[bpf]" or "". */
static const char *module_of(const struct symbol_table *table, const struct range *range)
{
    const char *name = table->names.data + range->name;
    return name + strlen(name) + 1;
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
        if (range->rank == NOT_CODE ||
            (next && range->end > range->start && range->end <= next->start))
            continue;
        const char *module = module_of(table, range);
        /* Each BPF program is on its own. */
        bool adjoins =
            next && strcmp(module, module_of(table, next)) == 0 && strcmp(module, "[bpf]") != 0;
        uint64_t page_end = (range->start | page_mask) + 1;
        range->end = adjoins || (next && next->start < page_end) ? next->start : page_end;
    }
}

/* Half of all lines can be these. Each only ends the function before it, so it is not kept. */
static bool take_padding(struct symbol_table *table, uint64_t start, const char *name)
{
    size_t count = 0;
    struct range *ranges = symbol_table_ranges(table, &count);
    if (!count || (strncmp(name, "__pfx_", 6) != 0 && strncmp(name, "__cfi_", 6) != 0))
        return false;
    uint64_t before = ranges[count - 1].start;
    for (size_t i = count; i-- > 0 && ranges[i].start == before && before < start;)
        if (ranges[i].rank != NOT_CODE && ranges[i].end == before)
            ranges[i].end = start;
    return true;
}

/* With strtoull, the addresses take as long as all else that is done with kallsyms. */
static uint64_t take_address(char **at)
{
    uint64_t address = 0;
    for (; **at > ' '; ++*at)
        address = address << 4 | (uint64_t)((**at & 0xf) + 9 * (**at >> 6));
    return address;
}

/* "ADDRESS TYPE name", then a tab and "[module]". Addresses are 0 for those not to see them. */
static void add_kernel_line(struct symbol_table *table, char *at)
{
    uint64_t start = take_address(&at);
    if (!start || !at[0] || !at[1] || !at[2])
        return;
    char *name = at + 3;
    char *module = strchr(name, '\t');
    if (module)
        *module++ = '\0';
    /* Only what is built in comes in order of address. */
    if (!module && take_padding(table, start, name))
        return;
    struct range range = {start, start, 0, add_name(table, name), rank_of(at[1], name)};
    add_name(table, module ? module : "");
    symbol_table_add(table, &range);
}

int symbol_table_read_kallsyms(struct symbol_table *table, int file)
{
    int result = read_lines(table, file, add_kernel_line);
    if (result)
        return result;
    give_ends(table);
    return symbol_table_sort(table);
}

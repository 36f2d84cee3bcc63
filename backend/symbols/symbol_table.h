/* The named ranges of one object, by offset. Used only in the parser. */
#pragma once

#include "protocol.h"

struct range {
    uint64_t start;
    uint64_t end;
    uint64_t reach; /* the highest end of this range and all before it */
    uint32_t name;  /* where it starts in `names` */
    uint32_t rank;  /* of two with one start, the higher wins */
};

/* An executable part of an ELF file. */
struct segment {
    uint64_t address;
    uint64_t offset;
    uint64_t size;
};

enum {
    SEGMENT_LIMIT = 16
};

/* Starts as {0}, but for the limits of its two texts. */
struct symbol_table {
    struct text ranges;
    struct text names;
    bool rank_decides; /* between any that overlap, as when a JIT has reused memory */
    struct debug_clues clues;
    struct segment segments[SEGMENT_LIMIT];
    size_t segment_count;
};

void symbol_table_add(struct symbol_table *table, const struct range *range);
struct range *symbol_table_ranges(const struct symbol_table *table, size_t *count);
/* Call it after adding ranges or changing their ends. Returns 0 or -errno. */
int symbol_table_sort(struct symbol_table *table);
/* The innermost range that holds the offset, or NULL. */
const struct range *symbol_table_find(const struct symbol_table *table, uint64_t offset);
void symbol_table_free(struct symbol_table *table);

/* Each adds a file's symbols and sorts the table. They return 0 or -errno. */
int symbol_table_read_elf(struct symbol_table *table, int file);
/* After symbol_table_read_elf of the binary. -ENOEXEC for a file that is not that binary's. */
int symbol_table_read_debug_file(struct symbol_table *table, int file);
int symbol_table_read_jit_map(struct symbol_table *table, int file);
int symbol_table_read_kallsyms(struct symbol_table *table, int file);

/* Whether a range of kallsyms is in a module or a BPF program, which come and go. */
bool kernel_range_is_loadable(const struct symbol_table *table, const struct range *range);

/* Appends the name as its source has it, if it is C++ or Rust. Cuts it just past NAME_LIMIT. */
void demangle(const char *name, struct text *out);

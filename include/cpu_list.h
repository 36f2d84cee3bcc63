/* A set of CPU numbers, as the kernel writes it: "0-3,8". */
#pragma once

#include "text.h"

enum {
    CPU_NUMBER_LIMIT = 65536
};

/* Starts as {0}. Ascending, with no repeats. */
struct cpu_list {
    int *cpus;
    size_t count;
};

/* Returns 0, -EINVAL or -ENOMEM. White space at the end is ignored. */
int cpu_list_parse(struct cpu_list *list, const char *string);
bool cpu_list_has(const struct cpu_list *list, int cpu);
bool cpu_list_equals(const struct cpu_list *a, const struct cpu_list *b);
void cpu_list_free(struct cpu_list *list);

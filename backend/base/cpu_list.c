#include "cpu_list.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static int parse_number(const char **at)
{
    if (!isdigit((unsigned char)**at))
        return -1;
    char *end = NULL;
    unsigned long number = strtoul(*at, &end, 10);
    *at = end;
    return number < CPU_NUMBER_LIMIT ? (int)number : -1;
}

/* Returns how many CPUs there are, or -EINVAL, and stores them if `cpus` is not NULL. */
static int expand(const char *at, int *cpus)
{
    int count = 0;
    int previous = -1;
    while (at[strspn(at, " \t\r\n")]) {
        if (count && *at++ != ',')
            return -EINVAL;
        int first = parse_number(&at);
        int last = first;
        if (*at == '-') {
            at++;
            last = parse_number(&at);
        }
        if (first <= previous || last < first)
            return -EINVAL;
        for (int cpu = first; cpus && cpu <= last; cpu++)
            cpus[count + cpu - first] = cpu;
        count += last - first + 1;
        previous = last;
    }
    return count;
}

int cpu_list_parse(struct cpu_list *list, const char *string)
{
    *list = (struct cpu_list){0};
    int count = expand(string, NULL);
    if (count <= 0)
        return count;
    list->cpus = calloc((size_t)count, sizeof *list->cpus);
    if (!list->cpus)
        return -ENOMEM;
    list->count = (size_t)expand(string, list->cpus);
    return 0;
}

static int compare_cpus(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

bool cpu_list_has(const struct cpu_list *list, int cpu)
{
    return list->count && bsearch(&cpu, list->cpus, list->count, sizeof cpu, compare_cpus);
}

bool cpu_list_equals(const struct cpu_list *a, const struct cpu_list *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->cpus, b->cpus, a->count * sizeof *a->cpus) == 0);
}

void cpu_list_free(struct cpu_list *list)
{
    free(list->cpus);
    *list = (struct cpu_list){0};
}

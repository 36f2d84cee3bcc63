#include "stopwatch.h"

#include "clock.h"
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int cgroups[SIDES];

void cgroups_make(const char *parent)
{
    for (int side = 0; side < SIDES; side++) {
        char *path = format("%s/side-%d", parent, side);
        must(mkdir(path, 0755) && errno != EEXIST ? -1 : 0, path);
        cgroups[side] = open_to_read(path);
        free(path);
    }
}

int cgroup_descriptor(enum side side)
{
    return cgroups[side];
}

static char *cgroup_read(enum side side, const char *name)
{
    int fd = (int)must(openat(cgroups[side], name, O_RDONLY | O_CLOEXEC), name);
    char *text = read_rest(fd);
    close(fd);
    return text;
}

void cgroup_wait_empty(enum side side)
{
    while (number_after(cgroup_read(side, "cgroup.events"), "populated") != 0)
        sleep_ms(2);
}

double cgroup_cpu_ns(enum side side)
{
    sleep_ms(2);
    return 1000 * number_after(cgroup_read(side, "cpu.stat"), "usage_usec");
}

double cgroup_sum(enum side side, const char *list, const char *key)
{
    char *ids = format("%s", cgroup_read(side, list));
    double sum = 0;
    char *rest = ids;
    for (long id = 0; (id = strtol(rest, &rest, 10));) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%ld/status", id);
        sum += sum_of_field(read_file(path), key, ':', 1);
    }
    free(ids);
    return sum;
}

double own_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

void sleep_ms(long milliseconds)
{
    if (milliseconds > 0)
        usleep((useconds_t)milliseconds * 1000);
}

struct stopwatch stopwatch_start(enum side side)
{
    if (row.quantity == ELAPSED)
        return (struct stopwatch){.own_ns = (double)clock_now_ns()};
    double cgroup_ns = cgroup_cpu_ns(side);
    return (struct stopwatch){side, own_cpu_ns(), cgroup_ns};
}

double stopwatch_ns(const struct stopwatch *watch)
{
    if (row.quantity == ELAPSED)
        return (double)clock_now_ns() - watch->own_ns;
    double own_ns = own_cpu_ns() - watch->own_ns;
    return own_ns + cgroup_cpu_ns(watch->side) - watch->cgroup_ns;
}

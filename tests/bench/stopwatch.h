/* Each side's programs run in a cgroup of its own, which counts children and the dead too. */
#pragma once

#include "row.h"

#include <stdint.h>

/* Makes the sides' cgroups below that one. */
void cgroups_make(const char *parent);
int cgroup_descriptor(enum side side);
void cgroup_wait_empty(enum side side);
/* Waits a moment first: the kernel adds a task's latest time when the task goes to sleep. */
double cgroup_cpu_ns(enum side side);
/* The sum of a line of /proc/ID/status over the ids in cgroup.procs or cgroup.threads. */
double cgroup_sum(enum side side, const char *list, const char *key);

double own_cpu_ns(void);
void sleep_ms(long milliseconds);

/* Measures the row's quantity: elapsed time, or the CPU time of a cgroup and of this process. */
struct stopwatch {
    enum side side;
    double own_ns;
    double cgroup_ns;
};

struct stopwatch stopwatch_start(enum side side);
double stopwatch_ns(const struct stopwatch *watch);

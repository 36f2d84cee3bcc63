/* Processes to count. Each sleeps until it is poked, takes one page fault, and sleeps again. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define OS_EVENTS "task-clock,context-switches,cpu-migrations,page-faults"

enum {
    OS_EVENT_COUNT = 4,
    PAGE_FAULTS = OS_EVENT_COUNT - 1
};

/* Its threads have consecutive ids, from its own on. */
pid_t sleeper_start(long threads);
/* Returns when they have all taken their fault. */
void sleepers_poke(const pid_t *pids, long count, long stride);

/* Starts row.size sleepers, mounts pmufs, and has it count OS_EVENTS on each. */
pid_t *crowd_start(const char *mount_options);
void os_events_make(pid_t pid, bool grouped);

/* Opens one of OS_EVENTS with perf_event_open. A `leader` of -1 makes it one. */
int bare_open(pid_t tid, int event, bool grouped, int leader);
/* The count; of a group, that of its page faults. */
double bare_read(int fd);

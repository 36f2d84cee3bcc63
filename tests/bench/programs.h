/* Starts the programs that are compared. Paths are relative to the row's scratch directory. */
#pragma once

#include "row.h"

#include <sys/types.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs it in the side's cgroup, or with SIDES in none of them. Standard error stays ours. */
pid_t program_start(enum side side, const char *const *words, int input, int output);
/* It must exit with status 0. */
void program_wait(pid_t pid, const char *name);
/* Starts it with its output in the file `out`, and waits for it. */
void program_run(enum side side, const char *const *words);

/* Runs that many threads at once, and waits for them. */
void threads_run(long count, void *(*run)(void *), void *argument);

/* On `pmu`. */
void pmufs_mount(const char *options);
/* On `peer` or `floor`. */
void empty_fs_mount(enum side side);
/* Waits until the side has no process left. */
void unmount(enum side side, const char *path);
/* Makes the event, and returns its directory. */
char *event_make(pid_t pid, const char *name);

/* Returns once its events count. `arguments` are split at blanks; the target is added. */
pid_t perf_attach(const char *arguments, const char *pids);

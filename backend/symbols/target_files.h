/* Opens files whose paths a target chose. Each gives a regular file, to read, or -errno. */
#pragma once

#include "proc_files.h"

/*
 * The root directory of a process; failing that, of its parent; failing that, our own. For a JIT
 * it is the /tmp there, which could not be reached from the root once the namespace has ended.
 */
int target_open_root(const struct origin *origin);
/* The very file that was mapped, or nothing. */
int target_open_binary(const struct origin *origin, int root, const char *path);
/* Below the root, else below our own. */
int target_open_debug_file(int root, const char *path);
int target_open_jit_map(int tmp, const struct process_status *status);
/* A copy of our own, which every process of the same word size shares. */
int target_open_vdso(void);

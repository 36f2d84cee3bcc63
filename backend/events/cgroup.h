/* The cgroup v2 tree. Paths are below its mount, and "." is its top. Errors are -errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

int cgroup_open(const char *path);
/* A cgroup that is made again under the same path has another id. */
int cgroup_identify(const char *path, uint64_t *id);

/* Returns the descriptor on which changes are announced. */
int cgroup_watch_init(void);
/* Watches as much of the way to `path` as exists now. */
int cgroup_watch_path(const char *path);
/* Watches last for as long as anyone holds them. */
void cgroup_watch_hold(void);
void cgroup_watch_release(void);
/* Calls `changed` with the name of each directory that was made or removed; NULL for any. */
void cgroup_watch_read(void (*changed)(const char *name));
bool cgroup_path_has(const char *path, const char *name);

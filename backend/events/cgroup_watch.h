#pragma once

#include "model.h"

/* Returns the descriptor on which changes are announced. */
int cgroup_watch_init(void);
/* The way to a target is watched for as long as anyone holds it. */
void cgroup_watch_hold(const struct target *target);
void cgroup_watch_release(const struct target *target);
/* While it is held: watches as much of that way as exists now. Returns 0 or -errno. */
int cgroup_watch_renew(const struct target *target);
/* Calls `changed` with the name of each directory that was made or removed; NULL for any. */
void cgroup_watch_read(void (*changed)(const char *name));

#pragma once

#include "registry.h"

void callers_init(void);

/* These return 1, 0 or -errno. */

/* 0 if the caller is in another pid namespace, where the number may mean another task. */
int caller_can_name(const struct caller *caller, pid_t tid);
/* 0 if the caller is confined to a user namespace, and the task is not in it. */
int caller_can_reach(const struct caller *caller, pid_t tid);

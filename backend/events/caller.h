#pragma once

#include "registry.h"

void callers_init(void);
/* False if the caller is in another pid namespace, where the number may mean another task. */
bool caller_can_name(const struct caller *caller, pid_t tid);
/* False if the caller is confined to a user namespace, and the task is not in it. */
bool caller_can_reach(const struct caller *caller, pid_t tid);

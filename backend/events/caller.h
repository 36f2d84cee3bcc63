#pragma once

#include "registry.h"

void callers_init(void);
/* -EACCES if the caller is in another pid namespace, where the number may mean another task. */
int caller_check_number(const struct caller *caller, pid_t tid);

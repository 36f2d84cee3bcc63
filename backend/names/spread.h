/* Which core types or uncore units a group is opened on. */
#pragma once

#include "group.h"

/* Sets the group's `pmus`. Returns 0 or -errno. */
int spread_group(struct request *request, struct group *group);

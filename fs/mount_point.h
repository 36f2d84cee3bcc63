#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/*
 * Makes the directory if it is missing, and clears away the mount of a daemon that was killed.
 * Gives its absolute path, or logs why it cannot be mounted on.
 */
bool mount_point_prepare(const char *given, char path[PATH_MAX]);
/* Of whatever is mounted there, which is not asked. 0 if the path is gone. */
dev_t mount_point_device(const char *path);

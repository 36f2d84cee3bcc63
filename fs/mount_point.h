#pragma once

#include <limits.h>
#include <stdbool.h>

/*
 * Makes the directory if it is missing, and clears away the mount of a daemon that was killed.
 * Gives its absolute path, or logs why it cannot be mounted on.
 */
bool mount_point_prepare(const char *given, char path[PATH_MAX]);

/* The cgroup v2 tree. Paths are below its mount, and "." is its top. Errors are -errno. */
#pragma once

#include "text.h"

int cgroup_full_path(const char *path, struct text *out);
int cgroup_open(const char *path);
/* A cgroup that is made again under the same path has another id. */
int cgroup_identify(const char *path, uint64_t *id);
/* Whether a directory on the way has that name. */
bool cgroup_path_has(const char *path, const char *name);

/* Events of the PMUs in sysfs, by alias or by fields. */
#pragma once

#include "event.h"

/* Resolves what follows "PMU::" on each of `units`. Returns 0 or -errno. */
int sysfs_resolve(struct request *request, const struct words *units, const char *terms,
                  struct event *event);
/* Resolves an alias that names no PMU, such as mem-loads. Returns 0, NOT_FOUND or -errno. */
int sysfs_resolve_alias(struct request *request, const char *name, struct event *event);
/* The encoding of a PMU's alias, but for its type. Returns 0, NOT_FOUND or -errno. */
int sysfs_encode_alias(struct request *request, const char *pmu, const char *alias,
                       struct perf_event_attr *attr);
/* For people: "PMU has the aliases ... and the fields ...". */
const char *sysfs_describe(struct request *request, const char *pmu);

/* A mkdir ends at the look-up that fails, so these make that one the caller's latest refusal. */
#pragma once

#include "model.h"

void report_missing_target(const struct caller *caller, const struct target *target);
/* `name` is no number, and was sought below `prefix`. */
void report_bad_number(const struct caller *caller, enum target_kind kind, const char *prefix,
                       const char *name);
/* The cgroup exists, but its directory is `prefix` and `child`. */
void report_misspelt_cgroup(const struct caller *caller, const struct target *target,
                            const char *prefix, const char *child);
/* A PMU's name in a target is the start of perf's PMU/EVENT/. */
void report_if_pmu(const struct caller *caller, const struct target *target, const char *name);

/* The kernel's PMUs, as sysfs shows them. */
#pragma once

#include "event.h"

struct words pmus_list(struct request *request);
const char *pmus_path(struct request *request, const char *pmu, const char *file);
/* The name without its unit number: "uncore_mbox" for "uncore_mbox_1". */
const char *pmus_kind(struct request *request, const char *pmu);
/* Of `pmus`, the one of that name or else every unit of that kind. */
struct words pmus_match(struct request *request, const struct words *pmus, const char *name);
/* Of `pmus`, the first unit of each kind. */
struct words pmus_first_units(struct request *request, const struct words *pmus);
/* The PMUs of the CPU's cores: none, one, or one for each core type. */
struct words pmus_cores(struct request *request);
/* The same on a hybrid CPU, and none on any other. */
struct words pmus_core_types(struct request *request);
/* The PMU with that type number, or NULL. */
const char *pmus_with_type(struct request *request, uint32_t type);

bool pmus_is_alias_name(const char *file);
struct words pmus_aliases(struct request *request, const char *pmu);
struct words pmus_fields(struct request *request, const char *pmu);
/* Sets `alias` to its real spelling and `terms` to its definition, if the PMU has it. */
bool pmus_read_alias(struct request *request, const char *pmu, const char **alias,
                     const char **terms);

/*
 * Adds an encoding for the PMU, with `attr` as it is but for the type, and sets the event's source.
 * Returns 0 or -errno.
 */
int pmus_encode(struct request *request, struct event *event, const char *pmu,
                const struct perf_event_attr *attr);
/* Encodes a generic or raw hardware event for each of `cores`, or for any CPU if there are none. */
int pmus_encode_on_cores(struct request *request, struct event *event, const struct words *cores,
                         const struct perf_event_attr *attr);
/* For a recorded tree that lists no PMU at all, and a host with no core PMU. Return -EINVAL. */
int pmus_refuse_unrecorded(struct request *request);
int pmus_refuse_no_core(struct request *request);

/* perf's generic events, which need no table of the CPU. */
#pragma once

#include "event.h"

/* libpfm4's name for the PMU of the generic events. */
#define GENERIC_PMU "perf"

struct generic {
    const char *name;
    const char *description;
    uint32_t type;
    uint64_t config;
};

/* Finds an event by any of its names. */
bool generic_find(struct request *request, const char *name, struct generic *out);
/* Adds the main name of each event, and its short names too if `with_aliases`. */
void generic_add_names(struct request *request, struct words *names, bool with_aliases);
/* Returns 0, NOT_FOUND or -errno. `cores` narrows a hardware event to those PMUs, or is NULL. */
int generic_resolve(struct request *request, const char *name, const struct words *cores,
                    struct event *event);

/* Refusals of names that nothing on the host answers to. All return -EINVAL. */
#pragma once

#include "words.h"

#define BROWSE "Search this host's events with: grep -ril WORD /pmu/events"

/* The event's name, without its masks and modifiers. */
static inline const char *head_of(struct request *request, const char *name)
{
    return request_copy(request, name, strcspn(name, ":.,"));
}

int unknown_event(struct request *request, const char *name);
/* `table` is one of the host's libpfm4 tables, or that of the generic events. */
int unknown_event_in_table(struct request *request, const char *table, const char *name);
/* `rest` is what followed "PMU::". */
int unknown_pmu(struct request *request, const char *pmu, const char *rest);

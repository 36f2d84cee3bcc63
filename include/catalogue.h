/* The events that this host has names for: events/PMU/NAME. Thread-safe. */
#pragma once

#include "diagnosis.h"

typedef int (*catalogue_visitor)(void *context, const char *name);

/*
 * Visits the PMUs if `pmu` is NULL, else that PMU's events, always in the same order, until the
 * visitor returns other than 0. Returns that, 0 or -errno.
 */
int catalogue_list(const struct host *host, const char *pmu, catalogue_visitor visit,
                   void *context);
/* With `event` NULL, whether the PMU exists. Letter case is ignored. */
bool catalogue_has(const struct host *host, const char *pmu, const char *event);
/*
 * Writes an event's file. Returns 0 or -errno. The prober may be NULL; its target is the whole
 * system, for the sake of uncore events.
 */
int catalogue_write(const struct host *host, const struct prober *prober, const char *pmu,
                    const char *event, struct text *out);

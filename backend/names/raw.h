/* Raw codes of the core PMU: r01c2. */
#pragma once

#include "event.h"

/* Both return 0, NOT_FOUND or -errno. */
int raw_resolve(struct request *request, const char *name, struct event *event);
int raw_parse(struct request *request, const char *word, uint64_t *code);

/* Encodes a model-specific code for every core type, with a note if there are several. */
int raw_encode(struct request *request, struct event *event, const struct perf_event_attr *attr);

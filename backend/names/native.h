/* Events by libpfm4's names, with their unit masks. */
#pragma once

#include "event.h"
#include "libpfm.h"

/* Resolves "EVENT:MASK:..." in `units`, tables of one kind. Returns 0, NOT_FOUND or -errno. */
int native_resolve(struct request *request, const struct words *units, const char *name,
                   struct event *event);
/* The same in the first of the host's tables that has the event, and its fellow units. */
int native_resolve_anywhere(struct request *request, const char *name, struct event *event);
/* The names of an event's masks, or of its own modifiers. */
struct words native_attribute_names(struct request *request, const struct table_event *event,
                                    bool masks);

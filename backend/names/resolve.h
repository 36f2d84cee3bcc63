/* The name of one event, of whatever kind. */
#pragma once

#include "event.h"

/* Fills in an event from its `name`. Returns 0 or -errno. */
int resolve_event(struct request *request, struct event *event);

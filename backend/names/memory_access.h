/* Load-latency and store sampling on Intel cores. */
#pragma once

#include "event.h"

/* If the event is one of them, asks for precise mode, address, latency and data source. */
void memory_access_prepare(struct request *request, const struct event *event,
                           struct encoding *encoding);
/* Puts a hidden leader before the events if one of them needs it. Returns 0 or -errno. */
int memory_access_add_leader(struct request *request, struct event **events);

/* Hardware breakpoints: mem:ADDRESS[:ACCESS][:len=N]. */
#pragma once

#include "event.h"

/* Returns 0, NOT_FOUND or -errno. */
int breakpoint_resolve(struct request *request, const char *name, struct event *event);

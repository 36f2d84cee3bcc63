/* The thread that follows events while nobody reads them. It sleeps until the kernel speaks. */
#pragma once

#include "model.h"

int monitor_init(void);

/* retention.c: removes exited events after the time that the mount asks for. */

/* Returns the descriptor of its timer. */
int retention_init(void);
/* These three need the registry lock. */
void retention_follow(const struct event *event);
void retention_schedule(struct event *event);
void retention_cancel(struct event *event);
void retention_expire(void);

/* The kernel's announcements of CPUs going offline and online. */
#pragma once

#include <stdbool.h>

/* Returns the descriptor on which they arrive, or -errno. */
int hotplug_init(void);
/* They are heard only while someone holds an interest, so an idle daemon sleeps on. */
void hotplug_hold(void);
void hotplug_release(void);
/* Takes in what has arrived, and tells whether any CPU changed. */
bool hotplug_read(void);

/* Grows with each change. */
unsigned hotplug_epoch(void);
bool hotplug_went_offline_since(int cpu, unsigned epoch);

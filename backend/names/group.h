/* A whole name: its events, and the modifiers that apply to all of them. */
#pragma once

#include "event.h"

struct group {
    bool named; /* with + or @ */
    bool onexec;
    bool stopped;
    bool nofork;
    struct event *events;
    /* The core types or uncore units that can count all the events; none if any CPU can. */
    struct words pmus;
};

/* Reads the request's name. Returns 0 or -errno. */
int group_resolve(struct request *request, struct group *group);
/* The same for two spellings of an event's name. */
const char *group_identity(struct request *request, const char *name);

/* Tracepoints, from tracefs: SUBSYSTEM:NAME. */
#pragma once

#include "event.h"

struct tracefs {
    const char *root; /* NULL if none can be read */
    int error;        /* then why, as a positive errno */
    struct words subsystems;
};

struct tracefs tracefs_find(struct request *request);
/* Adds SUBSYSTEM:NAME for each tracepoint of one subsystem. */
void tracefs_add_names(struct request *request, const struct tracefs *tracefs,
                       const char *subsystem, struct words *names);
/* Adds SUBSYSTEM:NAME for each likely subsystem that has a tracepoint of that name. */
void tracefs_add_namesakes(struct request *request, const struct tracefs *tracefs, const char *name,
                           struct words *names);
void tracefs_report_missing(struct request *request, const struct tracefs *tracefs,
                            enum certainty certainty);
/* Refuses SUBSYSTEM:NAME, with the nearest real ones. Returns -EINVAL. */
int tracefs_refuse(struct request *request, const struct tracefs *tracefs, const char *typed);

/* Returns 0, NOT_FOUND or -errno. */
int tracepoint_resolve(struct request *request, const char *name, struct event *event);
/*
 * The same for the usual subsystems only. Their names can be nothing else, so they need no libpfm4,
 * and one that is not found is refused.
 */
int tracepoint_resolve_usual(struct request *request, const char *name, struct event *event);

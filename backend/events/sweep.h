/* Reading many events at once. */
#pragma once

#include "contents.h"
#include "model.h"

struct sweep {
    const struct subject *subject;
    bool wants_findings;
    /* Called with the event locked and freshly read. A target's events come together. */
    void (*visit)(struct sweep *sweep, struct event *event);
    /* NULL, or called at the end, while what is constant in the visited events can be read. */
    void (*finish)(struct sweep *sweep);
    struct text *out;
    void *context;

    /* For the visitor. */
    bool new_target;
    struct text target_path;
    struct program program; /* that the target runs; only if findings are wanted */
};

static inline void sweep_findings(const struct sweep *sweep, struct event *event, size_t member,
                                  struct findings *findings)
{
    event_findings(event, member, sweep->program, findings);
}

/* For an event that has opened, before it enters the tree. */
void sweep_prepare(struct event *event);
/* Visits the subject's event, or else each event below it that the caller may see. */
int sweep_run(struct sweep *sweep);

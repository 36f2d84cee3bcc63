/*
 * The sentinels that tell when an event's tasks are all gone.
 *
 * Every clone of the target copies each of them, so events that count the same tasks share one set.
 */
#pragma once

#include "../counting/sentinel.h"
#include "model.h"

/* Returns the descriptor that is readable while watches_collect_ended has work. */
int watches_init(void);
/* Notices what has ended, without waiting for the monitor to get to it. */
void watches_catch_up(void);
/* Calls `ended` with a reference to each event whose watch has. For the monitor. */
void watches_collect_ended(void (*ended)(struct event *event));

/*
 * Gives the event a watch, and notes its task's name and history. `unfilled` gets the sentinels for
 * its attach to open, or NULL if the watch is shared. Returns 0 or -ENOMEM.
 */
int watch_obtain(struct event *event, int directory, struct sentinels **unfilled);
/* After the attach. Returns 0 or -errno. */
int watch_join(struct event *event);
/* Takes an event that has no watch too. */
void watch_leave(struct event *event);
/* As of the last catching up, unless it is asked to `look`. */
bool watch_has_ended(struct watch *watch, bool look);
/* Of :onexec events: whether an exec has led to an instruction that could be counted. */
bool watch_saw_command(const struct watch *watch);

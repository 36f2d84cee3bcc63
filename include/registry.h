/* Targets and their events, as each caller may see them. Thread-safe; errors are -errno. */
#pragma once

#include "credentials.h"
#include "recorder.h"
#include "spec.h"

struct target;
struct event;

struct registry_options {
    size_t keep;         /* samples for each event */
    long retain_seconds; /* of exited events; -1 for no limit */
    bool shared;
};

/* Starts threads, so it comes after helpers_init. */
int registry_init(const struct registry_options *options);
const struct host *registry_host(void);

struct caller {
    struct credentials user;
    pid_t tid;          /* 0 if the daemon cannot see it */
    bool reader;        /* may read everyone's counts */
    bool may_be_reader; /* there was no descriptor to find that out with */
};

/* 1 if the task has CAP_SYS_ADMIN, 0 if not, or -ENOMEM. Asking in which namespace costs more. */
int caller_has_admin_rights(pid_t tid, bool in_own_namespace);
/* The process that `self` names. */
int caller_process(const struct caller *caller);

typedef int (*name_visitor)(void *context, const char *name);

/* What may stand around the number of a target. */
#define NUMBER_PADDING " \t\r\n"

/*
 * Finds a target by the name of its directory, and takes a reference. The name is "" for `system`
 * and for the top cgroup. -ENOENT if it does not exist for this caller.
 */
int target_find(const struct caller *caller, enum target_kind kind, const char *name,
                struct target **out);
/*
 * `reserved` tells the names of a target's files, which a child cgroup cannot have. With `explain`,
 * a failure may become the caller's latest refusal.
 */
int target_find_child(const struct caller *caller, struct target *parent, const char *name,
                      bool (*reserved)(const char *name), bool explain, struct target **out);
void target_get(struct target *target);
void target_put(struct target *target);
/* 0 while its number means this target, and N once it is NUMBER~N. */
unsigned target_generation(const struct target *target);
/* Whether it still exists for the caller, under the name it had at that generation. */
bool target_is_current(const struct caller *caller, struct target *target, unsigned generation);
/* Nothing of it is left for anyone. */
bool target_has_vanished(struct target *target);
/* Lets one caller, who is emptying the target of a dead task, remove it too. */
void target_keep_for(struct target *target, pid_t tid);

/* These visit what the caller may see until the visitor, which must not call back, gives non-0. */
int targets_list(const struct caller *caller, enum target_kind kind, name_visitor visit,
                 void *context);
/* Its events, and its child cgroups that have some. */
int target_list(const struct caller *caller, struct target *target, name_visitor visit,
                void *context);

enum access {
    ACCESS_NONE,
    ACCESS_COUNTS,
    ACCESS_FULL
};

enum access event_access(const struct caller *caller, const struct event *event);
/* Takes a reference. -ENOENT if there is none that the caller may see. */
int event_find(const struct caller *caller, struct target *target, const char *name,
               struct event **out);
/* mkdir. `out` gets a reference only if the event opened. */
int event_create(const struct caller *caller, struct target *target, const char *name,
                 struct event **out);
void event_get(struct event *event);
void event_put(struct event *event);
bool event_is_removed(const struct event *event);
/* 0, or the positive errno of its mkdir. */
int event_refusal(const struct event *event);
uid_t event_owner(const struct event *event);
/* NULL if the name did not resolve. */
const struct spec *event_spec(const struct event *event);

/* Events that are out of the tree, but whose descriptors are still open. Starts as {0}. */
struct removal {
    struct event *first;
};

int event_remove(const struct caller *caller, struct event *event, struct removal *removal);
void target_remove_events(const struct caller *caller, struct target *target,
                          struct removal *removal);
void removal_finish(struct removal *removal);

/* Keeps a member's recorder from being freed until event_release_recorder. */
int event_hold_recorder(struct event *event, size_t member, struct recorder **out);
void event_release_recorder(struct event *event);

/* Explains, in the caller's `error` file, why they cannot open or read one more file. */
void report_quota(const struct caller *caller, enum resource resource, const char *file);
/* Likewise, that this is no place for a mkdir. Returns the -errno for it. */
int report_misplaced_mkdir(const struct caller *caller, const char *path);

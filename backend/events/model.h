/*
 * Targets and events from the inside.
 *
 * The registry lock guards the tables and is never held through slow work. An event's own lock
 * guards its counter, and is taken first when both are needed.
 */
#pragma once

#include "../counting/counter.h"
#include "../counting/task.h"
#include "experiment.h"
#include "hash.h"
#include "registry.h"
#include "rows.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    GENERATION_SUFFIX_SIZE = sizeof "~4294967295"
};

struct target {
    /* Constant. */
    enum target_kind kind;
    int number;
    struct target *parent; /* of a cgroup */
    char *cgroup_path;     /* below the cgroup mount */
    size_t path_length;    /* of `key` without its ~N */

    atomic_uint generation;
    atomic_bool known_alive; /* as of the last targets_catch_up */
    atomic_uint twins;       /* spellings beyond the first of each encoding */

    /* Of a cgroup; see cgroup_watch.c. */
    unsigned watchers;
    int inotify_watch; /* 0 for none */

    /* Under the registry lock. */
    unsigned references;
    struct event *events; /* by name, oldest first */
    struct encoding *encodings;
    struct watch *watch; /* the latest that another event could share */
    struct target *children;
    struct target *prev;
    struct target *next;
    unsigned mkdirs;       /* in progress */
    int handle;            /* of its task while it has events, else -1 */
    bool polled;           /* its handle is in the set that targets_catch_up looks at */
    struct account *payer; /* of that descriptor */
    bool gone;             /* the task that its events were made for has been reaped */
    pid_t kept_for;
    char task_name[TASK_NAME_SIZE];
    atomic_bool task_name_settled;
    UT_hash_handle hh;
    char key[]; /* the path below the mount */
};

/* Identifies a stretch of time in which none of a target's tasks ran. */
struct stamp {
    uint64_t witness;
    uint64_t enabled_ns;
};

/* What a sweep touches comes first, up to `account`, so that it takes few cache lines. */
struct event {
    /* Constant once it is in the tree. */
    struct target *target;
    struct rows rows;
    const struct part *first_part; /* only ever prefetched, as are the next two */
    const void *part_table;
    const void *first_watch;
    int error; /* as the kernel gave it */
    bool counts_tasks;
    bool has_breakpoint;
    bool may_witness; /* see sweep.c */
    bool may_be_covered;
    uint64_t began; /* serial numbers from before and after its attach */
    uint64_t finished;
    struct history history;
    struct credentials owner;

    atomic_bool removed;

    /* Under `lock`. */
    bool followed;
    bool released;
    bool exited;
    bool awaits_exec;
    bool dropped_at_exec; /* by the kernel, before its command had an instruction counted */
    int read_error;
    pthread_mutex_t lock;
    struct watch *watch; /* of a task event, until it has exited */
    uint64_t run;        /* a serial number that changes at each stop and start */
    struct stamp stamp;
    struct counter counter;

    /* Constant once it is in the tree; the first three, from lifetime_begin on. */
    struct account *account;
    struct definition *definition; /* owns `spec` and `rows` */
    struct spec *spec;
    struct findings findings;
    struct program program; /* what the task ran at mkdir, and as whom */
    uid_t task_uid;
    gid_t task_gid;

    atomic_uint references;

    /* Under `lock`. */
    struct recorder **recorders; /* NULL, or one for each member */
    struct counter *trackers;    /* likewise */
    unsigned recorder_holds;
    bool detached;
    bool has_returned;
    int reopen_error;
    unsigned hotplug_epoch;
    uint64_t cgroup_id;
    struct program latest_program;
    struct stamp latest_program_stamp;

    /* Under the registry lock. */
    int target_handle; /* once unlinked: what the target let go of, or -1 */
    struct event *watch_prev;
    struct event *watch_next;
    struct spelling **spellings; /* one for each member */
    uint64_t expiry_ns;          /* 0 unless it is in the retention queue */
    struct event *prev;
    struct event *next;
    UT_hash_handle hh;
    char name[];
};

extern pthread_mutex_t registry_lock;
extern struct registry_options registry_options;
extern size_t registry_event_count; /* under the registry lock */

/* registry.c */

uint64_t registry_next_serial(void);
/* Puts an event in the tree, which takes over the caller's reference. */
int registry_insert(struct event *event);
/* With the registry lock held. */
void registry_unlink(struct event *event, struct removal *removal);

/* References to events, in the order of the tree. Starts as {0}. */
struct event_list {
    struct event **events;
    size_t count;
    size_t capacity;
};

typedef bool (*event_filter)(const struct event *event, const void *context);
/* From one target, or from all if it is NULL. With no filter, every event is wanted. */
int registry_collect(struct target *target, event_filter wanted, const void *context,
                     struct event_list *list);
void event_list_free(struct event_list *list);

/* Every event. Sweeps share one list until the tree changes. NULL when out of memory. */
const struct event_list *registry_hold_all(void);
void registry_release_all(const struct event_list *list);

/* definition.c */

/*
 * Once the event has opened or been refused, and before another thread can find it. Its spec must
 * not change after. Returns 0 or -errno.
 */
int definition_share(struct event *event);
/* Lets go of its spec and rows, shared or not. */
void definition_release(struct event *event);

/* target.c */

int targets_init(void);
/* Notices which processes have exited. */
void targets_catch_up(void);
/* target_check_number as of then, with no lock and no system call for a live process. */
void target_check_number_lazily(struct target *target);

/* These need the registry lock. */
extern struct target *all_targets;
void target_put_locked(struct target *target);
/* Notices that its task is gone, and retires it if the number has a new holder. */
void target_check_number(struct target *target);
/* Lets go of its task once no event needs it. Returns the descriptor to close, or -1. */
int target_settle(struct target *target);

/* A new descriptor of its /proc directory or its cgroup, or -errno. */
int target_open_directory(struct target *target);
/* Brackets a mkdir, and ties the target to the task that has its number now. */
int target_begin_mkdir(struct target *target, struct account *payer, struct scope *scope);
void target_end_mkdir(struct target *target, struct scope *scope);
void target_write_path(const struct target *target, struct text *out);
/* The name of its task: read anew until it is settled, and then kept. */
void target_task_name(struct target *target, char name[TASK_NAME_SIZE]);
void target_settle_task_name(struct target *target);
/* For when the task is gone by the time that its name is asked for. */
void target_note_task_name(struct target *target, const char name[TASK_NAME_SIZE]);

/* event.c */

struct event *event_new(const struct credentials *owner, struct account *account,
                        struct target *target, const char *name);
/* Closes everything, for good. */
void event_release(struct event *event);
bool event_is_owned_by(const struct event *event, const struct credentials *user);

/* opening.c: these need the event's lock, or an event that is not in the tree yet. */

/* Opens the spec, or on CPUs and cgroups whatever part of it is not open. */
int event_attach(struct event *event, struct opener *opener, struct scope scope,
                 struct failure *failure);
/* Closes the descriptors, and keeps values and samples. */
void event_detach(struct event *event);
/* Forgets them too. */
void event_clear(struct event *event);

/* creation.c */

/* Resolves and opens. Returns 0, or -errno with `error` and `findings` filled in. */
int event_open(struct event *event, struct experiment *experiment);

/* lifetime.c */

/* With the event's lock: starts to watch an event that has opened, and stops. */
int lifetime_begin(struct event *event);
void lifetime_end(struct event *event);
/* With the event's lock: catches up with exits, cgroups that went or came back, and CPUs. */
void lifetime_follow(struct event *event, bool poll_sentinel);
/* Without it: tells a task that has exited from one that the kernel stopped counting. */
void lifetime_inspect(struct event *event);

/* values.c: these need the event's lock. */

enum state {
    STATE_COUNTING,
    STATE_ARMED,
    STATE_STOPPED,
    STATE_STARVED,
    STATE_EXITED,
    STATE_REFUSED
};

extern const struct piece state_names[]; /* each with a terminator after it */

struct value {
    int error;      /* why there is no count, as -errno; else 0 */
    bool has_times; /* a starved event has them */
    enum state state;
    struct total total;
};

/* Reads the kernel's values. A failure shows in each value until the next refresh. */
void event_refresh(struct event *event);
bool event_is_armed(const struct event *event);
/* An :onexec event that has ended without having counted a command. */
bool event_never_began(const struct event *event);
/* Whether the task is dumpable, and has the ids that it had at mkdir. Needs no lock. */
bool event_task_is_unchanged(const struct event *event, struct rights now);
struct value event_value(const struct event *event, size_t member);
/* Everything there is to say about it, given the program that its task runs now. */
void event_findings(struct event *event, size_t member, struct program program,
                    struct findings *findings);

/* twins.c: names that encode alike. The first two need the registry lock. */

int twins_add(struct event *event);
void twins_remove(struct event *event);
/* Appends another name of the member's encoding on its target, if there is one. */
void twins_find(const struct event *event, size_t member, struct text *out);

/* refusal.c: the `error` file at the root. */

void report_refusal(const struct credentials *user, const struct target *target, const char *name,
                    int error, const struct findings *findings);
/* The same, for one finding that is certain. */
void report_finding(const struct credentials *user, const struct target *target, const char *name,
                    int error, struct finding finding);
/* The same, for a failure that no experiment can say more about. */
void report_failure(const struct credentials *user, const struct target *target, const char *name,
                    struct failure failure);

/* Opening the descriptors of a counter. Functions return 0, or -errno and fill in `failure`. */
#pragma once

#include "counter.h"
#include "sentinel.h"

/* One attach in progress. */
struct attach {
    const struct host *host;
    struct counter *counter;
    struct opener *opener;
    struct scope scope;
    struct failure *failure;
    struct sentinels *sentinels; /* to add one to for each thread, or NULL */
    /* For each member, a discarded descriptor plus 1, held so that a retry closes quickly. */
    int held[GROUP_MEMBER_LIMIT];
};

/* Fails quickly where the kernel would refuse the event only after slow preparations. */
int attach_refuse_early(struct attach *attach, const struct spec *spec);
/* Opens the whole counter. On a CPU scope it can be called again, for the CPUs that it lacks. */
int attach_run(struct attach *attach);
/* Opens the spec on one thread or CPU of the scope and closes it. Returns 0 or -errno. */
int attach_try(const struct host *host, struct opener *opener, struct scope scope,
               const struct spec *spec);

/* For the two kinds of attach. */
int attach_tasks(struct attach *attach);
int attach_cpus(struct attach *attach);
int attach_fail(struct attach *attach, enum step step, int result);
/* On failure the part is left closed, unless it is a task's and a ring failed. */
int attach_open_part(struct attach *attach, struct part *part);
/* Closes a part that may be opened again at once. */
void attach_discard_part(struct attach *attach, struct part *part);

/* For trials: opens one kernel group and closes it. What closes slowly is held until released. */
int attach_try_once(struct attach *attach, pid_t tid, int cpu, size_t variant);
void attach_release_held(struct attach *attach);

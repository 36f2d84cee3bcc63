/* Why an event was refused, or why its numbers need care. Thread-safe. */
#pragma once

#include "account.h"
#include "credentials.h"
#include "findings.h"
#include "spec.h"

/* Runs experiments with the rights of whoever asked. */
struct prober {
    /*
     * Opens the whole spec once and closes it: on the target, or on the prober's own process if
     * `on_self`. Returns 0 or the kernel's -errno.
     */
    int (*try_open)(void *context, const struct spec *spec, bool on_self);
    void *context;
    const struct credentials *user;
};

/* What was asked for, of what. */
struct attempt {
    const struct host *host;
    const struct prober *prober; /* NULL for a recorded host */
    const struct spec *spec;     /* NULL before the name is resolved */
    enum target_kind kind;
    pid_t pid; /* of a task target, else 0 */
};

enum step {
    STEP_OPEN,   /* perf_event_open of a member */
    STEP_MAP,    /* mmap of a ring buffer */
    STEP_ATTACH, /* listing or watching the target's tasks; ESRCH if none is left */
    STEP_HELPER, /* starting, or talking to, the process that opens for another user */
    STEP_QUOTA,
    STEP_OTHER
};

struct failure {
    int error; /* positive, as the kernel gave it */
    enum step step;
    size_t member;
    size_t variant;
    int cpu;                /* -1 for any */
    enum resource resource; /* for STEP_QUOTA */
    size_t descriptors;     /* how many the event needs, if known */
};

/* Always adds at least one finding. With no spec, it was the target that was refused. */
void diagnose_failure(const struct attempt *attempt, const struct failure *failure,
                      struct findings *findings);

/* Notes on an event that opened: errata, and `user-only` if it was restricted to user mode. */
void diagnose_opened(const struct attempt *attempt, bool restricted, struct findings *findings);

/*
 * What the host's kernel would answer a privileged caller, from its facts alone: 0 with the notes
 * of an open event, or a positive errno with its causes. `seen` is an errno to explain, or 0.
 */
int diagnose_predict(const struct attempt *attempt, int seen, struct findings *findings);

/* What has happened to an open event so far. */
struct observation {
    bool starved;
    uint64_t enabled_ns;
    uint64_t running_ns;
    unsigned inexact_tries; /* how often an inexact attach was tried; 0 if it was exact */
    bool detached;          /* the kernel dropped the event while the task lives */
    bool dropped_at_exec;   /* it did so before an :onexec command had run at all */
    bool setuid_program;    /* the task has since run a setuid or setgid program */
    size_t offline_cpus;    /* of those it should count, offline now */
    size_t cpu_outages;     /* how often one went offline */
    int reopen_error;       /* positive errno of a failed reopening on a CPU or cgroup */
    uint64_t samples;
    uint64_t lost;
    uint64_t throttles;  /* of its whole group: newer kernels do not tell of which member */
    uint64_t unrecorded; /* delivered, but beyond the memory allowed for profiles or symbols */
    const char *twin;    /* another name on the target with the same encoding */
};

void diagnose_observed(const struct attempt *attempt, const struct observation *seen,
                       struct findings *findings);

/* The text of the `host` file. The target of the prober, if there is one, is the system. */
void diagnose_host(const struct host *host, const struct prober *prober, struct text *out);

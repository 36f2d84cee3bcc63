/* perf_event_open with one user's rights. */
#pragma once

#include "helper.h"
#include "spec.h"

struct opener {
    const struct credentials *user;
    struct helper helper; /* started at the first open that needs one */
    bool helper_failed;   /* the last error was the helper's, not the kernel's answer */
    bool cgroup_denied;   /* or that the user may not read the cgroup's directory */
};

#define OPENER_FOR(credentials) ((struct opener){.user = (credentials), .helper = HELPER_NONE})

struct placement {
    pid_t tid;  /* -1 for every task, 0 for the opening process */
    int cpu;    /* -1 for any */
    int cgroup; /* a directory, or -1 */
    int leader; /* the latest event that this opener opened without one, or -1 */
};

bool opener_needs_helper(const struct credentials *user);
/* Returns a descriptor or -errno. */
int opener_open(struct opener *opener, const struct perf_event_attr *attr, struct placement where);
void opener_end(struct opener *opener);

/* With the daemon's own rights. */
int perf_open(const struct perf_event_attr *attr, struct placement where);
/* An event that counts nothing, and needs only the least of rights. */
struct perf_event_attr dummy_attr(void);
extern const struct spec dummy_spec;

/* What /proc/PID/status says, with the caller's rights. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum {
    PROCESS_NAME_SIZE = 16
};

struct process_facts {
    char name[PROCESS_NAME_SIZE];
    pid_t parent;
    int threads; /* that have not exited */
    bool leader_gone;
};

struct process_status {
    struct process_facts facts;
    pid_t process;   /* that the task is a thread of */
    pid_t inner_pid; /* in its own pid namespace */
    bool nested;     /* that namespace is below the daemon's */
    uid_t file_uid;  /* of the files that it makes */
};

/* Returns 0, -ESRCH if there is no such task, or another -errno. */
int process_status_read(pid_t tid, struct process_status *status);

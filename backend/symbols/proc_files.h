/* What /proc tells about a process, with the caller's rights. */
#pragma once

#include "origin.h"
#include "text.h"

struct process_status {
    struct process_facts facts;
    pid_t inner_pid; /* in its own pid namespace */
    uid_t file_uid;  /* of the files that it makes */
};

/* All three return -errno on failure. */

/* The directory of a thread that still has the process's memory, which its leader may not. */
int proc_open_live_task(pid_t pid);
int proc_read_status(pid_t pid, struct process_status *status);
/* Appends each executable region of the text of a `maps` file, followed by its path. */
int proc_parse_maps(char *maps, struct text *regions);

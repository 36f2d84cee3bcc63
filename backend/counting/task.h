/* What /proc says of a task. `directory` is its /proc/PID, which a reused number cannot fool. */
#pragma once

#include "text.h"

#include <sys/types.h>

enum {
    TASK_NAME_SIZE = 64
};

/* Returns a descriptor or -errno. */
int task_open(pid_t tid);
/* A pidfd, or for a thread its directory. Returns -errno if there is none. */
int task_open_handle(pid_t tid, bool is_process);
/* Takes either. False once the task has been reaped, and its number is free for another. */
bool task_holds_number(int handle);
bool task_exists(pid_t tid);
bool task_is_process(pid_t tid);

/* Returns 0 if the thread is certainly not inside clone now, else 1, or -errno. */
int task_may_be_cloning(int directory, pid_t tid);
/* Alive, and not on its way out. May wait for an exec to finish. */
bool task_is_living(int directory);
bool task_read_name(pid_t tid, char name[TASK_NAME_SIZE]);

/* Its effective ids. Root's tasks always look dumpable. All zero if it cannot be seen. */
struct rights {
    uid_t uid;
    gid_t gid;
    bool dumpable;
};

struct rights task_rights(int directory);

/* The executable of a task. All zero if it cannot be seen. */
struct program {
    uint64_t device;
    uint64_t inode;
    uid_t uid;
    gid_t gid;
    mode_t mode;
    struct rights rights; /* of the task; only if the program is setuid or setgid */
};

struct program task_program(int directory);

static inline bool program_equals(struct program a, struct program b)
{
    return a.device == b.device && a.inode == b.inode;
}

struct history {
    uint64_t stack;         /* where it starts, which changes at an exec; 0 if it cannot be seen */
    uint64_t reaped_faults; /* grows with each child that ends, unless it ignores them */
    bool ignores_children;
};

/* The same read gives its name, or "". May wait for an exec to finish. */
struct history task_history(int directory, char name[TASK_NAME_SIZE]);

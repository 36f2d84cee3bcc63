/* What each process has mapped, as of the latest record. Not thread-safe. */
#pragma once

#include "address_space.h"

struct process {
    pid_t pid;
    uint64_t serial; /* changes whenever its mappings are dropped */
    struct process_facts facts;
    unsigned exits; /* of its threads, since a reading of /proc began */
    struct address_space space;
    struct object *jit;
    uint64_t ended_ns;
    struct process **list; /* `unread` or `ended`, if it is in one */
    struct process *prev, *next;
    UT_hash_handle hh;
};

struct processes {
    struct objects objects;
    struct object *kernel;
    struct object *vdso;
    struct object *unknown;
    struct process *table;
    struct process *unread; /* older than our records of them, so /proc has to tell the rest */
    struct process *ended;  /* the oldest first */
    uint64_t serial;
};

/* Returns 0 or -errno. Call processes_free either way. */
int processes_init(struct processes *processes, struct account *account);
void processes_free(struct processes *processes);
void processes_forget(struct processes *processes);
/* For when records were missed: every process loses its mappings, and is unread again. */
void processes_distrust(struct processes *processes);

struct process *processes_find(const struct processes *processes, pid_t pid);
/* Adds it as unread if it is new. NULL for pids below 1, or when the budget is spent. */
struct process *processes_get(struct processes *processes, pid_t pid);

void processes_fork(struct processes *processes, pid_t pid, pid_t parent);
void processes_exec(struct processes *processes, pid_t pid);
void processes_rename(struct processes *processes, pid_t pid, const char *name);
void processes_exit(struct processes *processes, pid_t pid, pid_t tid);
void processes_map(struct processes *processes, pid_t pid, uint64_t time_ns,
                   const struct region *region, const char *path);

/*
 * Completes an unread process. `regions` holds each region followed by its path; what the records
 * have told meanwhile takes precedence. NULL `facts` mean that nothing could be read.
 */
void processes_complete(struct processes *processes, struct process *process,
                        const struct process_facts *facts, const char *regions, size_t size);
/* Removes those that ended before a time of CLOCK_MONOTONIC. */
void processes_reap(struct processes *processes, uint64_t before_ns);

/* `process` may be NULL. Returns NULL when the budget is spent. */
struct location *processes_locate(struct processes *processes, struct process *process,
                                  uint64_t address);

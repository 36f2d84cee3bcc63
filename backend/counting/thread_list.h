/* The threads and children of a process. `directory` is its /proc/PID. */
#pragma once

#include "text.h"

#include <sys/types.h>

/* Starts as {0}. Ascending. */
struct thread_list {
    pid_t *tids;
    size_t count;
    size_t capacity;
    bool complete; /* a listing can skip threads while others exit */
};

int task_list_threads(int directory, pid_t process, struct thread_list *list);
bool thread_list_has(const struct thread_list *list, pid_t tid);
void thread_list_free(struct thread_list *list);

/* Appends their numbers. Returns false if some may be missing. */
bool task_list_children(int directory, pid_t process, struct text *out);

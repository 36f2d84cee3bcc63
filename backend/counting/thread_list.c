#include "thread_list.h"

#include "array.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_tids(const void *left, const void *right)
{
    return *(const pid_t *)left - *(const pid_t *)right;
}

static int read_tids(int tasks, struct thread_list *list)
{
    _Alignas(struct dirent64) char entries[8192];
    ssize_t size = 0;
    while ((size = getdents64(tasks, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            at += entry->d_reclen;
            pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
            if (!tid)
                continue;
            if (!ARRAY_RESERVE(list->tids, list->capacity, list->count + 1))
                return -ENOMEM;
            list->tids[list->count++] = tid;
        }
    }
    return size < 0 ? -errno : 0;
}

static void sort_without_repeats(struct thread_list *list)
{
    if (list->count < 2)
        return;
    qsort(list->tids, list->count, sizeof *list->tids, compare_tids);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->tids[i] != list->tids[kept - 1])
            list->tids[kept++] = list->tids[i];
    list->count = kept;
}

/* The directory has two links, and one more for each thread. */
static bool has_threads(int directory, size_t count)
{
    struct stat status;
    return fstatat(directory, "task", &status, 0) == 0 && status.st_nlink == count + 2;
}

int task_list_threads(int directory, pid_t process, struct thread_list *list)
{
    list->count = 0;
    /* The main thread is counted until the last has gone, so a lone thread is that one. */
    if (has_threads(directory, 1) && ARRAY_RESERVE(list->tids, list->capacity, 1)) {
        list->tids[list->count++] = process;
        list->complete = true;
        return 0;
    }
    int tasks = openat(directory, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int result = tasks < 0 ? -errno : read_tids(tasks, list);
    sort_without_repeats(list);
    list->complete = !result && has_threads(directory, list->count);
    if (tasks >= 0)
        close(tasks);
    return result == -ENOENT ? -ESRCH : result;
}

bool thread_list_has(const struct thread_list *list, pid_t tid)
{
    return list->count && bsearch(&tid, list->tids, list->count, sizeof tid, compare_tids);
}

void thread_list_free(struct thread_list *list)
{
    free(list->tids);
    *list = (struct thread_list){0};
}

bool task_list_children(int directory, pid_t process, struct text *out)
{
    struct thread_list threads = {0};
    bool known = !task_list_threads(directory, process, &threads) && threads.complete;
    for (size_t i = 0; known && i < threads.count; i++) {
        char path[sizeof "task/-2147483648/children"];
        (void)snprintf(path, sizeof path, "task/%d/children", threads.tids[i]);
        known = text_read_file(out, directory, path) == 0;
    }
    thread_list_free(&threads);
    return known;
}

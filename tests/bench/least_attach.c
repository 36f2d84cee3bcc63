#include "least_attach.h"

#include "files.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PATH_SIZE = 64
};

struct thread {
    int event;
    int sentinel;
};

static struct thread *threads;
static int thread_count;
static int handle;
static int ring;
static int endings;

static int open_event(pid_t tid, bool is_sentinel)
{
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = PERF_TYPE_SOFTWARE,
        .config = is_sentinel ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_PAGE_FAULTS,
        .disabled = is_sentinel,
        .inherit = tid != 0,
    };
    return (int)must(syscall(SYS_perf_event_open, &attr, tid, is_sentinel ? 0 : -1, -1, 0),
                     "perf_event_open");
}

static void read_namespace(pid_t caller, const char *kind)
{
    char path[PATH_SIZE];
    char link[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/ns/%s", caller, kind);
    must(readlink(path, link, sizeof link), path);
}

static int count_threads(int tasks)
{
    struct stat status;
    must(fstat(tasks, &status), "fstat");
    return (int)status.st_nlink - 2;
}

static void read_state(int tasks, pid_t tid)
{
    char path[PATH_SIZE];
    char line[768];
    snprintf(path, sizeof path, "%d/stat", tid);
    int fd = (int)must(openat(tasks, path, O_RDONLY), path);
    must(read(fd, line, sizeof line), path);
    close(fd);
}

void least_attach(pid_t process, pid_t caller)
{
    if (!ring) {
        ring = open_event(0, true);
        must(mmap(NULL, 1, PROT_READ, MAP_SHARED, ring, 0) == MAP_FAILED ? -1 : 0, "mmap");
        endings = (int)must(epoll_create1(0), "epoll_create1");
    }
    /* Who asks, and which process the number means. */
    read_namespace(caller, "user");
    read_namespace(caller, "pid");
    handle = (int)must(pidfd_open(process, 0), "pidfd_open");

    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    int tasks = open_to_read(path);
    thread_count = count_threads(tasks);
    threads = allocate((size_t)thread_count, sizeof *threads);
    for (int i = 0; i < thread_count; i++) {
        threads[i].event = open_event(process + i, false);
        threads[i].sentinel = open_event(process + i, true);
        must(ioctl(threads[i].sentinel, PERF_EVENT_IOC_SET_OUTPUT, ring), "SET_OUTPUT");
    }
    must(epoll_ctl(endings, EPOLL_CTL_ADD, threads[0].sentinel, &(struct epoll_event){0}), "epoll");

    /* That no thread was inside clone, and none is new. */
    for (int i = 0; i < thread_count; i++)
        read_state(tasks, process + i);
    expect_between(count_threads(tasks), thread_count, thread_count, "threads");
    close(tasks);
}

void least_read(void)
{
    for (int i = 0; i < thread_count; i++) {
        uint64_t count = 0;
        must(read(threads[i].event, &count, sizeof count), "reading a perf event");
    }
}

void least_detach(void)
{
    for (; thread_count; thread_count--) {
        close(threads[thread_count - 1].event);
        close(threads[thread_count - 1].sentinel);
    }
    close(handle);
    free(threads);
}

#include "crowd.h"

#include "files.h"
#include "programs.h"

#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    const char *name;
    unsigned config;
} os_events[OS_EVENT_COUNT] = {
    {"task-clock", PERF_COUNT_SW_TASK_CLOCK},
    {"context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cpu-migrations", PERF_COUNT_SW_CPU_MIGRATIONS},
    {"page-faults", PERF_COUNT_SW_PAGE_FAULTS},
};

static int answers[2];

static void *sleep_forever(void *unused)
{
    pause();
    return unused;
}

static _Noreturn void run_sleeper(long threads)
{
    sigset_t poke;
    sigemptyset(&poke);
    sigaddset(&poke, SIGUSR1);
    sigprocmask(SIG_BLOCK, &poke, NULL);
    for (pthread_t thread; --threads;)
        if (pthread_create(&thread, NULL, sleep_forever, NULL))
            errx(EXIT_FAILURE, "cannot start a thread");
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must(page == MAP_FAILED ? -1 : 0, "mmap");
    for (;;) {
        madvise(page, 1, MADV_DONTNEED);
        *(volatile char *)page = 1;
        must(write(answers[1], "", 1), "write");
        sigwaitinfo(&poke, NULL);
    }
}

static void await_answers(long count)
{
    char bytes[4096];
    while (count)
        count -= must(read(answers[0], bytes, sizeof bytes), "read");
}

pid_t sleeper_start(long threads)
{
    if (!answers[1])
        must(pipe2(answers, O_CLOEXEC), "pipe");
    pid_t pid = (pid_t)must(fork(), "fork");
    if (!pid)
        run_sleeper(threads);
    await_answers(1);
    /* After this, no page of its loop is left to fault in. */
    sleepers_poke(&pid, 1, 1);
    return pid;
}

void sleepers_poke(const pid_t *pids, long count, long stride)
{
    long poked = 0;
    for (long i = 0; i < count; i += stride, poked++)
        must(kill(pids[i], SIGUSR1), "kill");
    await_answers(poked);
}

void os_events_make(pid_t pid, bool grouped)
{
    if (grouped)
        free(event_make(pid, "task-clock+context-switches+cpu-migrations+page-faults"));
    else
        for (int event = 0; event < OS_EVENT_COUNT; event++)
            free(event_make(pid, os_events[event].name));
}

pid_t *crowd_start(const char *mount_options)
{
    pid_t *pids = allocate((size_t)row.size, sizeof *pids);
    for (long i = 0; i < row.size; i++)
        pids[i] = sleeper_start(1);
    pmufs_mount(mount_options);
    for (long i = 0; i < row.size; i++)
        os_events_make(pids[i], row.grouped);
    return pids;
}

int bare_open(pid_t tid, int event, bool grouped, int leader)
{
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = PERF_TYPE_SOFTWARE,
        .config = os_events[event].config,
        .inherit = 1,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
                       (grouped ? PERF_FORMAT_GROUP : 0),
    };
    return (int)must(syscall(SYS_perf_event_open, &attr, tid, -1, leader, PERF_FLAG_FD_CLOEXEC),
                     "perf_event_open");
}

double bare_read(int fd)
{
    /* A count and two times; or a size, two times and the members' counts. */
    uint64_t words[3 + OS_EVENT_COUNT];
    long size = must(read(fd, words, sizeof words), "reading a perf event");
    return (double)words[size == sizeof words ? 3 + PAGE_FAULTS : 0];
}

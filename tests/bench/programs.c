#include "programs.h"

#include "files.h"
#include "stopwatch.h"

#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_WORDS = 32
};

pid_t program_start(enum side side, const char *const *words, int input, int output)
{
    /* Moving a process to a cgroup afterwards would take milliseconds. */
    struct clone_args how = {.exit_signal = SIGCHLD};
    if (side != SIDES) {
        how.flags = CLONE_INTO_CGROUP;
        how.cgroup = (unsigned)cgroup_descriptor(side);
    }
    pid_t pid = (pid_t)must(syscall(SYS_clone3, &how, sizeof how), "clone3");
    if (pid)
        return pid;
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    execvp(words[0], (char *const *)words);
    err(EXIT_FAILURE, "%s", words[0]);
}

void program_wait(pid_t pid, const char *name)
{
    int status = 0;
    must(waitpid(pid, &status, 0), name);
    if (status)
        errx(EXIT_FAILURE, "%s ended with wait status %#x", name, (unsigned)status);
}

void program_run(enum side side, const char *const *words)
{
    int out = open_to_write("out");
    program_wait(program_start(side, words, STDIN_FILENO, out), words[0]);
    close(out);
}

void threads_run(long count, void *(*run)(void *), void *argument)
{
    pthread_t *threads = allocate((size_t)count, sizeof *threads);
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, run, argument))
            errx(EXIT_FAILURE, "cannot start a thread");
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

void pmufs_mount(const char *options)
{
    program_run(PMUFS, WORDS("pmufs", "-o", options, "pmu"));
}

void empty_fs_mount(enum side side)
{
    const char *name = side == PEER ? "peer" : "floor";
    mkdir(name, 0755);
    program_run(side, WORDS("bench-empty-fs", name, name));
}

void unmount(enum side side, const char *path)
{
    must(umount(path), "umount");
    cgroup_wait_empty(side);
}

char *event_make(pid_t pid, const char *name)
{
    char *path = format("pmu/%d/%s", pid, name);
    if (mkdir(path, 0755)) {
        warn("mkdir %s", path);
        errx(EXIT_FAILURE, "%s", read_file("pmu/error"));
    }
    return path;
}

pid_t perf_attach(const char *arguments, const char *pids)
{
    /* perf answers a command on its control descriptor only from its main loop. */
    char *line = format("%s --control fd:0,1 -p %s", arguments, pids);
    const char *words[MOST_WORDS + 1] = {"perf"};
    char *rest = line;
    for (int i = 1; rest && i < MOST_WORDS; i++)
        words[i] = strsep(&rest, " ");
    /* perf record gives up when its control descriptor is closed, so that waits for the next. */
    static int ends[2] = {-1, -1};
    close(ends[0]);
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
    must(write(ends[0], "ping\n", 5), "write");
    pid_t pid = program_start(PEER, words, ends[1], ends[1]);
    close(ends[1]);
    char answer[8];
    if (read(ends[0], answer, sizeof answer) <= 0)
        errx(EXIT_FAILURE, "perf %s did not start", arguments);
    free(line);
    return pid;
}

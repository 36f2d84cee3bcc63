#include "task.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    PATH_SIZE = 64,
    FLAG_EXITING = 0x4 /* PF_EXITING */
};

/* Numbered as in proc(5). */
enum stat_field {
    STAT_STATE = 3,
    STAT_FLAGS = 9,
    STAT_REAPED_FAULTS = 11,
    STAT_STACK = 28,
    STAT_IGNORED_SIGNALS = 33
};

int task_open(pid_t tid)
{
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "/proc/%d", tid);
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return errno == ENOENT ? -ESRCH : -errno;
    return directory;
}

int task_open_handle(pid_t tid, bool is_process)
{
    if (!is_process)
        return task_open(tid);
    int pidfd = pidfd_open(tid, 0);
    if (pidfd < 0)
        return errno == ENOENT || errno == EINVAL ? -ESRCH : -errno;
    return pidfd;
}

/* Signal 0 is never delivered; these three only ask whether its receiver exists. */

bool task_holds_number(int handle)
{
    return pidfd_send_signal(handle, 0, NULL, 0) == 0 || errno != ESRCH;
}

bool task_exists(pid_t tid)
{
    return kill(tid, 0) == 0 || errno != ESRCH;
}

bool task_is_process(pid_t tid)
{
    return tgkill(tid, tid, 0) == 0 || errno != ESRCH;
}

/* The start of a file, in one read and with no allocation. */
static int read_start(int directory, const char *path, char *buffer, size_t size)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    ssize_t got = read(fd, buffer, size - 1);
    int result = got < 0 ? -errno : 0;
    buffer[got < 0 ? 0 : got] = '\0';
    close(fd);
    return result;
}

struct run_state {
    char letter;
    bool exiting;
    struct history history;
    char name[TASK_NAME_SIZE];
};

static int read_run_state(int directory, const char *path, struct run_state *state)
{
    char line[768];
    int result = read_start(directory, path, line, sizeof line);
    if (result)
        return result;
    /* The name before it may hold anything, parentheses too. */
    const char *name = strchr(line, '(');
    const char *space = strrchr(line, ')');
    if (!name++ || !space)
        return -EIO;
    size_t length = (size_t)(space++ - name);
    memcpy(state->name, name, length < TASK_NAME_SIZE ? length : TASK_NAME_SIZE - 1);
    for (int field = STAT_STATE; space && *space && field <= STAT_IGNORED_SIGNALS; field++) {
        if (field == STAT_STATE)
            state->letter = space[1];
        else if (field == STAT_FLAGS)
            state->exiting = strtoul(space, NULL, 10) & FLAG_EXITING;
        else if (field == STAT_REAPED_FAULTS)
            state->history.reaped_faults = strtoull(space, NULL, 10);
        else if (field == STAT_STACK)
            state->history.stack = strtoull(space, NULL, 10);
        else if (field == STAT_IGNORED_SIGNALS)
            state->history.ignores_children = strtoull(space, NULL, 10) >> (SIGCHLD - 1) & 1;
        space = strchr(space + 1, ' ');
    }
    return 0;
}

struct history task_history(int directory, char name[TASK_NAME_SIZE])
{
    struct run_state state = {0};
    read_run_state(directory, "stat", &state);
    memcpy(name, state.name, TASK_NAME_SIZE);
    return state.history;
}

int task_may_be_cloning(int directory, pid_t tid)
{
    char path[PATH_SIZE];
    struct run_state state = {0};
    (void)snprintf(path, sizeof path, "task/%d/stat", tid);
    int result = read_run_state(directory, path, &state);
    if (result)
        return result == -ENOENT || result == -ESRCH ? 0 : result;
    /* clone runs or waits uninterruptibly; it is never in an ordinary sleep, or stopped. */
    if (state.exiting || state.letter != 'D')
        return !state.exiting && state.letter == 'R';

    char call[32];
    (void)snprintf(path, sizeof path, "task/%d/syscall", tid);
    if (read_start(directory, path, call, sizeof call))
        return true;
    char *end = NULL;
    long number = strtol(call, &end, 10);
    return end == call || number == SYS_clone || number == SYS_clone3;
}

bool task_is_living(int directory)
{
    struct run_state state = {0};
    return read_run_state(directory, "stat", &state) == 0 && !state.exiting;
}

bool task_read_name(pid_t tid, char name[TASK_NAME_SIZE])
{
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "/proc/%d/comm", tid);
    memset(name, 0, TASK_NAME_SIZE);
    if (read_start(AT_FDCWD, path, name, TASK_NAME_SIZE) || !name[0])
        return false;
    name[strlen(name) - 1] = '\0';
    return true;
}

struct rights task_rights(int directory)
{
    /* The directory has the task's ids. So do its files, if it is dumpable; else root's. */
    struct stat task;
    struct stat inside;
    if (fstat(directory, &task) || fstatat(directory, "stat", &inside, 0))
        return (struct rights){0};
    return (struct rights){task.st_uid, task.st_gid,
                           inside.st_uid == task.st_uid && inside.st_gid == task.st_gid};
}

struct program task_program(int directory)
{
    /* From the kernel's cache only: the file may be on a file system that does not answer. */
    struct statx file;
    if (statx(directory, "exe", AT_STATX_DONT_SYNC, STATX_BASIC_STATS, &file))
        return (struct program){0};
    struct program program = {.device = makedev(file.stx_dev_major, file.stx_dev_minor),
                              .inode = file.stx_ino,
                              .uid = file.stx_uid,
                              .gid = file.stx_gid,
                              .mode = file.stx_mode};
    if (file.stx_mode & (S_ISUID | S_ISGID))
        program.rights = task_rights(directory);
    return program;
}

/*
 * Clients that make, read, reset and remove events under shared names, while targets start and die.
 * A target keeps the number of its writes in the very word that it writes, so counts can be
 * checked.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PICK(array) (array)[random() % (long)(sizeof(array) / sizeof((array)[0]))]

enum {
    CLIENTS = 32,
    TARGETS = 8,
    LIVES = 1 << 16,
    USER = 1000,
    LIFE_STEP_US = 50 * 1000,
    LEAST_EXACT_CHECKS = 30
};

struct life {
    atomic_long writes;
    atomic_int pid;
};

static struct {
    atomic_bool done;
    atomic_long operations;
    atomic_long exact_checks;
    struct life *_Atomic current[TARGETS];
    struct life lives[LIVES];
} * board;

static const char *mount_point;

static pid_t start_process(uid_t uid)
{
    pid_t child = fork();
    if (child < 0 || (!child && (setgid(uid) || setuid(uid) || prctl(PR_SET_DUMPABLE, 1) ||
                                 prctl(PR_SET_PDEATHSIG, SIGKILL))))
        err(1, "cannot start a process");
    return child;
}

static _Noreturn void run_target(struct life *life)
{
    for (long writes = 1;; writes++) {
        atomic_store_explicit(&life->writes, writes, memory_order_release);
        usleep(1000);
    }
}

static struct life *start_target(void)
{
    static size_t started;
    struct life *life = &board->lives[started++ % LIVES];
    life->writes = 0;
    pid_t child = start_process(USER);
    if (!child)
        run_target(life);
    while (!life->writes)
        usleep(100);
    life->pid = child;
    return life;
}

static void end_target(struct life *life)
{
    kill(life->pid, SIGKILL);
    waitpid(life->pid, NULL, 0);
}

/* Only what a race with another client, or with the target's end, can explain. */
static bool succeeded(long result, const char *what, const char *path)
{
    static const int expected[] = {ENOENT, EEXIST, ESRCH, ESTALE, ENOSPC, EINVAL, EACCES};
    board->operations++;
    for (size_t i = 0; result < 0 && i < sizeof expected / sizeof *expected; i++)
        if (errno == expected[i])
            return false;
    if (result < 0)
        err(1, "%s %s", what, path);
    return true;
}

static int open_in(const char *directory, const char *name, int flags)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int fd = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    succeeded(fd, "open", path);
    return fd;
}

/* Returns the number that the file starts with, or -1 if it could not be read. */
static long read_file(const char *directory, const char *name)
{
    static char text[1 << 20];
    int fd = open_in(directory, name, O_RDONLY);
    if (fd < 0)
        return -1;
    ssize_t size = read(fd, text, sizeof text - 1);
    if (size >= 0 || errno != EAGAIN || strcmp(name, "stream") != 0)
        succeeded(size, name, directory);
    close(fd);
    if (size <= 0)
        return -1;
    text[size] = '\0';
    if (text[size - 1] != '\n' && size < (ssize_t)sizeof text - 1)
        errx(1, "%s/%s is cut short: %s", directory, name, text);
    return strtol(text, NULL, 10);
}

static void reset(const char *event)
{
    int fd = open_in(event, "control", O_WRONLY);
    if (fd >= 0) {
        succeeded(write(fd, "reset\n", strlen("reset\n")), "reset", event);
        close(fd);
    }
}

static void name_watch(char event[PATH_MAX], const struct life *life, const char *suffix)
{
    snprintf(event, PATH_MAX, "%s/%d/mem:%p:w:u%s", mount_point, life->pid, (void *)&life->writes,
             suffix);
}

static void check_count(const char *event, long count, long least, long most)
{
    /* A write and its count are not one step, so each end may be off by the write in progress. */
    if (count < least - 1 || count > most + 1)
        errx(1, "%s counted %ld, expected %ld to %ld", event, count, least, most);
}

static void use_shared_name(const struct life *life)
{
    static const char *const suffixes[] = {"", ":period=1"};
    static const char *const names[] = {"page-faults", "task-clock+page-faults", "nonsense",
                                        "cpu-clock:freq=999:stack"};
    static const char *const files[] = {"scaled",  "info",   "error",  "parts",    "samples",
                                        "profile", "folded", "stream", "flame.svg"};
    char event[PATH_MAX];
    bool watch = random() % 2;
    if (watch)
        name_watch(event, life, PICK(suffixes));
    else
        snprintf(event, sizeof event, "%s/%s%d/%s", mount_point, random() % 4 ? "" : "thread/",
                 life->pid, PICK(names));
    long choice = random() % 8;
    if (choice < 2) {
        succeeded(mkdir(event, 0777), "mkdir", event);
    } else if (choice == 2) {
        succeeded(rmdir(event), "rmdir", event);
    } else if (choice == 3) {
        reset(event);
    } else if (choice < 6) {
        read_file(event, PICK(files));
    } else {
        long count = read_file(event, "count");
        if (watch && count >= 0)
            check_count(event, count, 0, life->writes);
    }
}

static void use_own_name(const struct life *life)
{
    static const char *const kinds[] = {"", ":period=1", "+page-faults"};
    char suffix[64];
    char event[PATH_MAX];
    snprintf(suffix, sizeof suffix, "%s:tag=c%d", PICK(kinds), getpid());
    name_watch(event, life, suffix);
    long before_start = life->writes;
    if (succeeded(mkdir(event, 0777), "mkdir", event)) {
        long after_start = life->writes;
        usleep(5000);
        long before_read = life->writes;
        long count = read_file(event, "count");
        if (count >= 0) {
            check_count(event, count, before_read - after_start, life->writes - before_start);
            board->exact_checks++;
        }
    }
    succeeded(rmdir(event), "rmdir", event);
}

static _Noreturn void run_client(unsigned seed)
{
    static const char *const bulk_files[] = {"stat", "stat.json", "metrics.prom"};
    srandom(seed);
    while (!board->done) {
        const struct life *life = PICK(board->current);
        char target[PATH_MAX];
        snprintf(target, sizeof target, "%s/%d", mount_point, life->pid);
        long choice = random() % 100;
        if (choice < 85)
            use_shared_name(life);
        else if (choice < 93)
            use_own_name(life);
        else if (choice < 96)
            read_file(mount_point, PICK(bulk_files));
        else if (choice < 99)
            read_file(target, "summary");
        else
            succeeded(rmdir(target), "rmdir", target);
    }
    _exit(0);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: crowd MOUNT SECONDS UID; half of the clients are root, half have that uid");
    mount_point = argv[1];
    time_t end = time(NULL) + strtol(argv[2], NULL, 10);
    board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        err(1, "mmap");
    for (size_t i = 0; i < TARGETS; i++)
        board->current[i] = start_target();
    pid_t clients[CLIENTS];
    for (unsigned i = 0; i < CLIENTS; i++)
        if (!(clients[i] = start_process(i % 2 ? (uid_t)strtoul(argv[3], NULL, 10) : 0)))
            run_client(i);

    for (size_t turn = 0; time(NULL) < end || board->exact_checks < LEAST_EXACT_CHECKS; turn++) {
        usleep(LIFE_STEP_US);
        end_target(board->current[turn % TARGETS]);
        board->current[turn % TARGETS] = start_target();
        if (waitpid(-1, NULL, WNOHANG))
            errx(1, "a client or a target has ended early");
    }
    board->done = true;
    int status = 0;
    for (size_t i = 0; i < CLIENTS; i++)
        if (waitpid(clients[i], &status, 0) < 0 || status)
            errx(1, "a client has failed");
    for (size_t i = 0; i < TARGETS; i++)
        end_target(board->current[i]);
    printf("%ld operations, %ld exact counts\n", board->operations, board->exact_checks);
    return 0;
}

/* Rows that make a few system calls on one event, many times over. */
#include "crowd.h"
#include "files.h"
#include "programs.h"
#include "stopwatch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OTHER_USER = 65534
};

static pid_t target;
static long target_threads = 1;
static int *bare_events;
static const char *count_files[SIDES] = {[PEER] = "peer/1000/page-faults/count"};
static double counts[SIDES];

/* A process with no events, for the rows that attach. */
static pid_t newcomer;

static double read_bare_events(void)
{
    double sum = 0;
    for (int thread = 0; thread < target_threads; thread++)
        sum += bare_read(bare_events[thread]);
    return sum;
}

static void count_target(void)
{
    count_files[PMUFS] = format("%s/count", event_make(target, "page-faults:tag=read"));
    bare_events = allocate((size_t)target_threads, sizeof *bare_events);
    for (int thread = 0; thread < target_threads; thread++)
        bare_events[thread] = bare_open(target + thread, PAGE_FAULTS, false, -1);
    sleepers_poke(&target, 1, 1);
    counts[PMUFS] = read_bare_events();
    counts[PEER] = counts[FLOOR] = 1;
}

static void start_newcomer(void)
{
    newcomer = sleeper_start(target_threads);
    must(setenv("PID", format("%d", newcomer), true), "setenv");
}

void prepare_reads(void)
{
    start_newcomer();
    pid_t *pids = crowd_start("rw");
    target = pids[0];
    free(pids);
    empty_fs_mount(PEER);
    empty_fs_mount(FLOOR);
    if (target)
        count_target();
}

void prepare_threads(void)
{
    target_threads = row.size;
    start_newcomer();
    target = sleeper_start(target_threads);
    pmufs_mount("rw");
    empty_fs_mount(FLOOR);
    count_target();
}

static void check_count(enum side side, double count)
{
    expect_between(count, counts[side], counts[side], "the count");
}

static void poll_count(enum side side, long times)
{
    int fd = open_to_read(count_files[side]);
    for (long i = 0; i < times; i++) {
        char text[64];
        text[must(pread(fd, text, sizeof text - 1, 0), "pread")] = '\0';
        check_count(side, (double)strtol(text, NULL, 10));
    }
    close(fd);
}

/* From then on, the floor reads the target's events for each read of its `count`. */
static void attach_floor(void)
{
    if (count_files[FLOOR])
        return;
    char *directory = format("floor/%d/event", target);
    must(mkdir(directory, 0755), directory);
    count_files[FLOOR] = format("%s/count", directory);
    free(directory);
}

double measure_preads(enum side side)
{
    attach_floor();
    struct stopwatch watch = stopwatch_start(side);
    poll_count(side, row.repeats);
    return stopwatch_ns(&watch) / (double)row.repeats;
}

static void *run_reader(void *side)
{
    poll_count(*(enum side *)side, row.repeats / row.size + 1);
    return NULL;
}

double measure_readers(enum side side)
{
    struct stopwatch watch = stopwatch_start(side);
    threads_run(row.size, run_reader, &side);
    long reads = (row.repeats / row.size + 1) * row.size;
    return stopwatch_ns(&watch) / (double)reads;
}

static double read_count(const char *path)
{
    char text[4096];
    int fd = open_to_read(path);
    long length = must(read(fd, text, sizeof text - 1), path);
    expect_between((double)length, 2, 21, "bytes of a count");
    expect_between((double)read(fd, text + length, sizeof text - (size_t)length), 0, 0,
                   "bytes after a count");
    close(fd);
    text[length] = '\0';
    return (double)strtol(text, NULL, 10);
}

double measure_opens(enum side side)
{
    attach_floor();
    struct stopwatch watch = stopwatch_start(side);
    for (long i = 0; i < row.repeats; i++)
        check_count(side, read_count(count_files[side]));
    return stopwatch_ns(&watch) / (double)row.repeats;
}

static double attach_through(enum side side)
{
    char *directory = side == PMUFS ? format("pmu/%d/%s", newcomer, row.event)
                                    : format("floor/%d/event", newcomer);
    char *count = format("%s/count", directory);
    double expected = side == PMUFS ? 0 : 1;
    struct stopwatch watch = stopwatch_start(side);
    for (long i = 0; i < row.repeats; i++) {
        must(mkdir(directory, 0755), directory);
        expect_between(read_count(count), expected, expected, count);
        must(rmdir(directory), directory);
    }
    double total = stopwatch_ns(&watch);
    free(count);
    free(directory);
    return total / (double)row.repeats;
}

double measure_attaches(enum side side)
{
    return side == PEER ? measure_command(side) : attach_through(side);
}

double measure_detaches(enum side side)
{
    char *directory = event_make(newcomer, side == PMUFS ? row.event : "page-faults");
    struct stopwatch watch = stopwatch_start(PMUFS);
    must(rmdir(directory), directory);
    double total = stopwatch_ns(&watch);
    free(directory);
    /* The kernel takes this long over the close, and the next open would wait for it. */
    sleep_ms(side == PMUFS ? 150 : 0);
    return total;
}

/* The saved uid stays 0, for the way back. */
static void become(uid_t user)
{
    must(setresuid(0, 0, 0), "setresuid");
    must(setresgid(user, user, user), "setresgid");
    must(setresuid(user, user, 0), "setresuid");
}

void prepare_shared(void)
{
    free(crowd_start("allow_other"));
    int input[2];
    int output[2];
    must(pipe2(input, O_CLOEXEC) | pipe2(output, O_CLOEXEC), "pipe");
    newcomer = program_start(SIDES,
                             WORDS("setpriv", "--reuid", format("%d", OTHER_USER), "--regid",
                                   format("%d", OTHER_USER), "--clear-groups", "cat"),
                             input[0], output[1]);
    /* Once cat echoes, it is that user's. */
    char byte = 0;
    close(output[1]);
    must(write(input[1], &byte, 1), "write");
    expect_between((double)read(output[0], &byte, 1), 1, 1, "bytes from another user's cat");
    sleep_ms(100);
}

double measure_other_user(enum side side)
{
    become(side == PMUFS ? OTHER_USER : 0);
    double each = attach_through(PMUFS);
    become(0);
    return each;
}

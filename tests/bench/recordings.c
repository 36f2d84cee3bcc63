/* Rows that follow bench-subject from its start to its exit. */
#include "crowd.h"
#include "files.h"
#include "least_events.h"
#include "programs.h"
#include "stopwatch.h"
#include "subject.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* perf at its cheapest: no build ids, no thread for BPF programs. */
#define PERF_RECORD "record -q -B -N --no-bpf-event -o perf.data -e cpu-clock"
#define SAMPLED_EVENT "cpu-clock:period=" STRING(SAMPLE_PERIOD_NS)

enum {
    TRIAL_PERIODS = 10000,
    SETTLING_MS = 50
};

/* The timer skips some periods, on either side, so the subject runs for that many more. */
static double periods_per_sample = 1;

struct subject {
    pid_t pid;
    char pid_text[16];
    int socket;
};

static struct subject subject_start(const char *workload, long size)
{
    int ends[2];
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
    char *amount = format("%ld", size);
    struct subject subject = {
        .pid = program_start(SIDES, WORDS("bench-subject", workload, amount), ends[1], ends[1]),
        .socket = ends[0]};
    snprintf(subject.pid_text, sizeof subject.pid_text, "%d", subject.pid);
    free(amount);
    close(ends[1]);
    char byte = 0;
    expect_between((double)read(subject.socket, &byte, 1), 1, 1, "bytes from bench-subject");
    return subject;
}

/* Returns how long the work took. */
static double subject_run(const struct subject *subject)
{
    must(write(subject->socket, "", 1), "write");
    double took = number_after(read_rest(subject->socket), "took");
    close(subject->socket);
    program_wait(subject->pid, "bench-subject");
    return took;
}

/* Leaves the row's file in `out`. The daemon is new, so it has no symbols from an earlier round. */
static void record_with_pmufs(const struct subject *subject)
{
    char *options = format("keep=%ld", row.size > 200000 ? 2 * row.size : 262144);
    pmufs_mount(options);
    char *event = event_make(subject->pid, SAMPLED_EVENT);
    char *file = format("%s/%s", event, row.file);
    subject_run(subject);
    int out = open_to_write("out");
    copy_file(file, out);
    close(out);
    must(rmdir(event), event);
    unmount(PMUFS, "pmu");
    free(file);
    free(event);
    free(options);
}

static void record_with_perf(const struct subject *subject, bool profile)
{
    pid_t perf = perf_attach(profile ? PERF_RECORD " -c " STRING(SAMPLE_PERIOD_NS)
                                     : PERF_RECORD " --sample-cpu -c " STRING(SAMPLE_PERIOD_NS),
                             subject->pid_text);
    subject_run(subject);
    program_wait(perf, "perf record");
    program_run(PEER, profile ? WORDS("perf", "report", "-i", "perf.data", "--stdio", "-q", "-t",
                                      "\t", "-n", "--sort", "sym,dso")
                              : WORDS("perf", "script", "-i", "perf.data", "--ns", "-F",
                                      "time,pid,tid,cpu,period,ip,sym,symoff,dso"));
}

static void check_samples(bool profile)
{
    const char *text = read_file("out");
    double all = profile ? sum_of_field(text, "\t", '\t', 1) : (double)count_of(text, "\n");
    double named = profile ? sum_of_field(text, "subject_scramble", '\t', 1)
                           : (double)count_of(text, "subject_scramble+0x");
    double slack = 0.2 * (double)row.size + 5000;
    expect_between(all, (double)row.size - slack, (double)row.size + slack, "samples");
    expect_between(named, fmax(1, all / 50), all, "samples in subject_scramble");
}

void prepare_recording(void)
{
    struct subject subject = subject_start("samples", TRIAL_PERIODS);
    pmufs_mount("rw");
    char *event = event_make(subject.pid, SAMPLED_EVENT);
    char *info = format("%s/info", event);
    subject_run(&subject);
    double samples = number_after(read_file(info), "\nsamples:");
    expect_between(samples, TRIAL_PERIODS / 10.0, INFINITY, "samples in a trial");
    periods_per_sample = TRIAL_PERIODS / samples;
    unmount(PMUFS, "pmu");
    free(info);
    free(event);
}

double measure_recording(enum side side)
{
    bool profile = strcmp(row.file, "profile") == 0;
    struct subject subject =
        subject_start("samples", lround((double)row.size * periods_per_sample));
    struct stopwatch watch = stopwatch_start(side);
    if (side == PMUFS)
        record_with_pmufs(&subject);
    else
        record_with_perf(&subject, profile);
    double total = stopwatch_ns(&watch);
    check_samples(profile);
    unlink("out");
    unlink("perf.data");
    return total;
}

void prepare_stacks(void)
{
    prepare_recording();
    struct subject subject =
        subject_start("samples", lround((double)row.size * periods_per_sample));
    pmufs_mount("rw");
    char *event = event_make(subject.pid, SAMPLED_EVENT ":stack");
    must(setenv("EVENT", event, true), "setenv");
    free(event);
    pid_t perf = perf_attach(PERF_RECORD " -g -c " STRING(SAMPLE_PERIOD_NS), subject.pid_text);
    subject_run(&subject);
    program_wait(perf, "perf record");
}

/* What the kernel defers of the last run's end would slow the side that is ready soonest. */
static double run_when_settled(const struct subject *subject)
{
    sleep_ms(SETTLING_MS);
    return subject_run(subject);
}

static double run_under_pmufs(const struct subject *subject)
{
    if (row.event)
        free(event_make(subject->pid, row.event));
    else
        os_events_make(subject->pid, false);
    double took = run_when_settled(subject);
    char *target = format("pmu/%d", subject->pid);
    char *file = format("%s/%s/%s", target, row.event ? row.event : "task-clock",
                        row.event ? "samples" : "count");
    const char *text = read_file(file);
    expect_between(row.event ? (double)count_of(text, "+0x") : strtod(text, NULL), 1, INFINITY,
                   file);
    must(rmdir(target), target);
    free(file);
    free(target);
    return took;
}

static double run_under_perf(const struct subject *subject)
{
    pid_t perf = perf_attach(row.event ? PERF_RECORD " -F " STRING(SLOWDOWN_HZ)
                                       : "stat -x, -o out -e " OS_EVENTS,
                             subject->pid_text);
    double took = run_when_settled(subject);
    /* perf stat would notice the exit only after a second. */
    kill(perf, SIGINT);
    must(waitpid(perf, NULL, 0), "perf");
    if (row.event)
        program_run(PEER, WORDS("perf", "script", "-i", "perf.data", "-F", "tid"));
    const char *text = read_file("out");
    expect_between(row.event ? (double)count_of(text, "\n")
                             : 1e6 * sum_of_field(text, "task-clock", ',', 0),
                   1, INFINITY, "what perf measured");
    return took;
}

static double run_under_bare_events(const struct subject *subject)
{
    if (row.event)
        least_sample(subject->pid, SLOWDOWN_HZ);
    else
        least_count(subject->pid);
    double took = run_when_settled(subject);
    expect_between(least_finish(), 1, INFINITY, "what the bare events counted");
    return took;
}

void prepare_slowdown(void)
{
    pmufs_mount("rw");
}

double measure_slowdown(enum side side)
{
    struct subject subject = subject_start(row.workload, row.size);
    if (side == FLOOR)
        return row.bare_floor ? run_under_bare_events(&subject) : run_when_settled(&subject);
    return side == PMUFS ? run_under_pmufs(&subject) : run_under_perf(&subject);
}

/* Rows that read every event of a crowd of processes, ten times a second. */
#include "clock.h"
#include "crowd.h"
#include "files.h"
#include "programs.h"
#include "stopwatch.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    INTERVAL_MS = 100,
    IDLE_STRIDE = 10,
    READERS = 16
};

static pid_t *pids;
static int *bare_events;
/* Each poke is a page fault, so this is what every side should have counted. */
static double pokes;

static pid_t perf;
static int perf_output;
static long perf_lines;
static double perf_faults;

static long event_count(void)
{
    return row.size * OS_EVENT_COUNT;
}

static long poke_stride(void)
{
    return row.all_run ? 1 : IDLE_STRIDE;
}

static void poke(void)
{
    sleepers_poke(pids, row.size, poke_stride());
    long poked = (row.size + poke_stride() - 1) / poke_stride();
    pokes += (double)poked;
}

/* The kernel may add a fault of its own, as when it moves a page. */
static void check_faults(double faults, double least, const char *what)
{
    expect_between(faults, least, 1.1 * pokes + (double)row.size, what);
}

void prepare_crowd(void)
{
    pids = crowd_start("rw");
}

static void start_perf(void)
{
    char *list = allocate((size_t)row.size, sizeof "4194304,");
    for (long i = 0, length = 0; i < row.size; i++)
        length += sprintf(list + length, i ? ",%d" : "%d", pids[i]);
    char *arguments = format("stat --per-thread -x, -I %d -o perf.csv -e %s", INTERVAL_MS,
                             row.grouped ? "{" OS_EVENTS "}" : OS_EVENTS);
    perf = perf_attach(arguments, list);
    kill(perf, SIGSTOP);
    perf_output = open_to_read("perf.csv");
    free(arguments);
    free(list);
}

void prepare_bare_sweeps(void)
{
    prepare_crowd();
    empty_fs_mount(FLOOR);
    bare_events = allocate((size_t)event_count(), sizeof *bare_events);
    for (long i = 0; i < event_count(); i++) {
        int event = (int)(i % OS_EVENT_COUNT);
        bare_events[i] = bare_open(pids[i / OS_EVENT_COUNT], event, row.grouped,
                                   row.grouped && event ? bare_events[i - event] : -1);
    }
}

void prepare_sweeps(void)
{
    prepare_bare_sweeps();
    start_perf();
}

/* Takes in the whole lines that perf has written since the last call. */
static void follow_perf(void)
{
    char *text = read_rest(perf_output);
    char *last = strrchr(text, '\n');
    char *end = last ? last + 1 : text;
    must(lseek(perf_output, -(off_t)strlen(end), SEEK_CUR), "lseek");
    *end = '\0';
    /* After the time comes the thread's name, which is this program's. */
    perf_lines += count_of(text, ",bench-");
    perf_faults += sum_of_field(text, ",page-faults,", ',', 2);
}

/* Returns the number of sweeps so far, once that is more than `sweeps` and the last is whole. */
static long await_perf_sweep(long sweeps)
{
    follow_perf();
    for (int waited = 0; perf_lines <= sweeps * event_count() || perf_lines % event_count();
         waited++) {
        if (waited == 10000)
            errx(EXIT_FAILURE, "perf printed %ld lines for %ld events", perf_lines, event_count());
        sleep_ms(5);
        follow_perf();
    }
    return perf_lines / event_count();
}

/* Between its turns perf is stopped, so neither its start nor its exit is in the figure. */
static double sweep_with_perf(void)
{
    follow_perf();
    kill(perf, SIGCONT);
    long first = await_perf_sweep(perf_lines / event_count());
    long last = first;
    double start = cgroup_cpu_ns(PEER);
    double earlier_pokes = pokes;
    while (last < first + row.repeats) {
        uint64_t seen = clock_now_ns();
        poke();
        /* Polling all along would keep the CPUs awake, as they are not on the other sides. */
        sleep_ms(INTERVAL_MS - (long)(clock_now_ns() - seen) / 1000000);
        last = await_perf_sweep(last);
    }
    double total = cgroup_cpu_ns(PEER) - start;
    kill(perf, SIGSTOP);
    /* perf keeps its own time, so it may have been reading during the latest pokes. */
    check_faults(perf_faults, earlier_pokes, "page faults by perf");
    return total / (double)(last - first);
}

static void check_text(const char *file)
{
    const char *text = read_file("out");
    double faults = 0;
    long lines = 0;
    if (strcmp(file, "pmu/stat") == 0) {
        lines = count_of(text, "\tcounting\t");
        faults = sum_of_field(text, "page-faults\t", '\t', 2);
    } else if (strcmp(file, "pmu/metrics.prom") == 0) {
        lines = count_of(text, "\npmufs_events_total{");
        char *next_family = lines ? strstr(strstr(text, "\npmufs_events_total{"), "\n#") : NULL;
        if (next_family)
            next_family[1] = '\0';
        faults = sum_of_field(text, "page-faults\"", '}', 1);
    } else {
        lines = count_of(text, "\"counting\"");
        for (; (text = strstr(text, "page-faults\"")); text++)
            faults += number_after(text, "\"count\":");
    }
    expect_between((double)lines, (double)event_count(), (double)event_count(), file);
    check_faults(faults, pokes, file);
}

/* One read is the least that can tell that a process has not run. */
static void read_bare_events(void)
{
    double faults = 0;
    for (long process = 0; process < row.size; process++) {
        const int *events = bare_events + process * OS_EVENT_COUNT;
        faults += bare_read(events[row.grouped ? 0 : PAGE_FAULTS]);
        for (int i = 0; !row.grouped && process % poke_stride() == 0 && i < PAGE_FAULTS; i++)
            bare_read(events[i]);
    }
    check_faults(faults, pokes, "page faults by read()");
}

/* Returns the reader's CPU time, its sleep and its waking included, as they are in perf's. */
static double sweep_file(enum side side, const char *file, int kept, char *buffer, size_t size)
{
    int out = open_to_write("out");
    double start = own_cpu_ns();
    sleep_ms(INTERVAL_MS);
    if (side == FLOOR)
        read_bare_events();
    if (row.reopens)
        copy_file(file, out);
    else
        copy_afresh(kept, out, buffer, size);
    double own = own_cpu_ns() - start;
    close(out);
    if (side == PMUFS)
        check_text(file);
    return own;
}

/* The floor copies a file of the same length. A first read catches up with the other sides. */
static double sweep_repeatedly(enum side side, const char *pmufs_file)
{
    size_t length = strlen(read_file(pmufs_file));
    char *file = side == FLOOR ? format("floor/bytes-%zu", length) : format("%s", pmufs_file);
    int kept = open_to_read(file);
    size_t size = buffer_size_for(pmufs_file);
    char *buffer = allocate(size, 1);
    must(pread(kept, buffer, size, 0), file);
    double total = -cgroup_cpu_ns(side);
    for (long i = 0; i < row.repeats; i++) {
        poke();
        total += sweep_file(side, file, kept, buffer, size);
    }
    total += cgroup_cpu_ns(side);
    close(kept);
    free(buffer);
    free(file);
    return total / (double)row.repeats;
}

double measure_sweeps(enum side side)
{
    return side == PEER ? sweep_with_perf() : sweep_repeatedly(side, "pmu/stat");
}

double measure_against_stat(enum side side)
{
    return side == PEER ? sweep_repeatedly(PMUFS, "pmu/stat") : sweep_repeatedly(side, row.file);
}

static void *read_stat_repeatedly(void *unused)
{
    for (long i = 0; i < row.repeats; i++) {
        char text[CAT_BUFFER_SIZE + 1];
        int fd = open_to_read("pmu/stat");
        long lines = 0;
        for (long got = 0; (got = must(read(fd, text, CAT_BUFFER_SIZE), "stat"));) {
            text[got] = '\0';
            lines += count_of(text, "\n");
        }
        close(fd);
        expect_between((double)lines - 1, (double)event_count(), (double)event_count(), "events");
    }
    return unused;
}

double measure_stat_readers(enum side side)
{
    long readers = side == PMUFS ? READERS : 1;
    struct stopwatch watch = stopwatch_start(PMUFS);
    threads_run(readers, read_stat_repeatedly, NULL);
    return stopwatch_ns(&watch) / (double)(readers * row.repeats);
}

double measure_memory(enum side side)
{
    measure_sweeps(side);
    return 1024 * cgroup_sum(side, "cgroup.procs", "VmRSS");
}

double measure_idle(enum side side)
{
    read_file("pmu/stat");
    sleep_ms(INTERVAL_MS);
    double before = cgroup_sum(side, "cgroup.threads", "ctxt_switches");
    for (long i = 0; i < row.repeats; i++) {
        poke();
        sleep_ms(INTERVAL_MS);
    }
    return fabs(cgroup_sum(side, "cgroup.threads", "ctxt_switches") - before);
}

/* Runs the chosen rows, each in namespaces of its own. tests/bench/run starts this. */
#include "files.h"
#include "report.h"
#include "stopwatch.h"

#include <err.h>
#include <fnmatch.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    DEADLINE_SECONDS = 300,
    /* The daemon's own, and the share of the limit that it keeps free. */
    SPARE_DESCRIPTORS = 400,
    /* A round of more units than this takes too long to repeat. */
    ONE_ROUND_SIZE = 500000
};

struct row row;

static const struct part *const parts[] = {&table_part, &rest_part, NULL};

static struct {
    const char *scratch;
    char **names;
    int rounds;
    long size;
    bool tiny;
    bool only_pmufs;
    bool growth;
} options;

static long descriptor_limit;
static bool any_failed;

static void run_rounds(struct result *result)
{
    must(mount("proc", "/proc", "proc", 0, NULL), "mounting /proc");
    must(mount("scratch", options.scratch, "tmpfs", 0, "mode=755"), options.scratch);
    must(chdir(options.scratch), options.scratch);
    /* It may be there already. Without it, the rows that need it say so. */
    mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
    if (row.prepare)
        row.prepare();
    /* pmufs and its peer take turns at going first. */
    for (int round = 0; round < row.rounds; round++)
        for (int turn = 0; turn < SIDES; turn++) {
            enum side side = turn == FLOOR ? FLOOR : (enum side)((round + turn) % 2);
            if (row_has_side(&row, side))
                result->figures[side][round] = row.measure(side);
        }
    result->rounds = row.rounds;
}

/* The rounds run as process 1, so that all that they start or mount ends with them. */
static _Noreturn void run_in_namespaces(struct result *result)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    must(unshare(CLONE_NEWNS | CLONE_NEWPID), "unshare");
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "making mounts private");
    pid_t first = (pid_t)must(fork(), "fork");
    if (first) {
        alarm(DEADLINE_SECONDS);
        waitpid(first, NULL, 0);
    } else {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        run_rounds(result);
    }
    _exit(EXIT_SUCCESS);
}

static void set_row(const struct row *chosen, long size)
{
    row = *chosen;
    row.size = size;
    if (row.descriptors && size > (descriptor_limit - SPARE_DESCRIPTORS) / row.descriptors)
        row.size = (descriptor_limit - SPARE_DESCRIPTORS) / row.descriptors;
    if (size != chosen->size)
        row.rounds = size > ONE_ROUND_SIZE ? 1 : row.rounds / 2 | 1;
    if (options.tiny) {
        row.rounds = 1;
        row.repeats = 1;
        row.once = true;
    }
    if (options.rounds)
        row.rounds = options.rounds;
    if (options.only_pmufs) {
        row.peer = row.floor = NULL;
        row.bar = 0;
    }
}

static void run_row(const struct row *chosen, long size, struct result *result)
{
    set_row(chosen, size);
    *result = (struct result){.size = row.size};
    fflush(stdout);
    pid_t child = (pid_t)must(fork(), "fork");
    if (!child)
        run_in_namespaces(result);
    waitpid(child, NULL, 0);
    for (enum side side = PMUFS; side < SIDES; side++)
        cgroup_wait_empty(side);
    any_failed |= !result->rounds;
}

static long usual_size(const struct row *chosen)
{
    if (options.size && chosen->size)
        return options.size;
    /* Any shorter, and a workload might get no sample. */
    return options.tiny && chosen->size && !chosen->workload ? chosen->size / 25 + 1 : chosen->size;
}

static bool is_named(const char *name, const struct part *part, const struct row *candidate)
{
    return strcmp(name, part->name) == 0 || fnmatch(name, candidate->name, 0) == 0;
}

static bool is_chosen(const struct part *part, const struct row *candidate)
{
    for (char **name = options.names; *name; name++)
        if (is_named(*name, part, candidate))
            return true;
    return !*options.names;
}

static void check_name(const char *name)
{
    for (const struct part *const *part = parts; *part; part++)
        for (size_t i = 0; i < (*part)->count; i++)
            if (is_named(name, *part, &(*part)->rows[i]))
                return;
    errx(EXIT_USAGE, "no row is named %s; -l lists them", name);
}

static _Noreturn void list_rows(void)
{
    for (const struct part *const *part = parts; *part; part++)
        for (const struct row *each = (*part)->rows; each < (*part)->rows + (*part)->count; each++)
            printf("%-6s%-18s%s\n", (*part)->name, each->name, each->work);
    exit(EXIT_SUCCESS);
}

static void run_part(const struct part *part, struct result *results)
{
    bool begun = false;
    for (size_t i = 0; i < part->count; i++) {
        if (!is_chosen(part, &part->rows[i]))
            continue;
        if (!begun)
            report_heading(part->title);
        begun = true;
        run_row(&part->rows[i], usual_size(&part->rows[i]), &results[i]);
        report_row(&row, &results[i]);
    }
}

static void run_growth(const struct part *part, const struct result *usual, struct result *result)
{
    for (size_t i = 0; i < part->count; i++) {
        const struct row *chosen = &part->rows[i];
        if (!is_chosen(part, chosen) || chosen->growth == FIXED)
            continue;
        const long sizes[] = {usual[i].size < 10 ? 1 : usual[i].size / 10, usual[i].size * 10};
        for (int step = 0; step < 2; step++) {
            run_row(chosen, sizes[step], result);
            report_growth(&row, result, &usual[i]);
        }
    }
}

static long parse_number(int option, long most)
{
    char *end = NULL;
    long number = strtol(optarg, &end, 10);
    if (*end || number < 1 || number > most)
        errx(EXIT_USAGE, "-%c takes a number from 1 to %ld, not %s", option, most, optarg);
    return number;
}

static void parse_options(int argc, char **argv)
{
    for (int option = 0; (option = getopt(argc, argv, "glpr:s:t")) != -1;) {
        options.growth |= option == 'g';
        options.only_pmufs |= option == 'p';
        options.tiny |= option == 't';
        if (option == 'r')
            options.rounds = (int)parse_number(option, MOST_ROUNDS);
        if (option == 's')
            options.size = parse_number(option, 100000000);
        if (option == 'l')
            list_rows();
        if (option == '?')
            exit(EXIT_USAGE);
    }
    if (argc - optind < 2)
        errx(EXIT_USAGE, "usage: bench [OPTION...] CGROUP SCRATCH [ROW...]; see tests/bench/run");
    options.scratch = argv[optind + 1];
    options.names = argv + optind + 2;
    for (char **name = options.names; *name; name++)
        check_name(*name);
    options.growth |= !*options.names;
}

static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    must(getrlimit(RLIMIT_NOFILE, &limit), "getrlimit");
    limit.rlim_cur = limit.rlim_max;
    must(setrlimit(RLIMIT_NOFILE, &limit), "setrlimit");
    descriptor_limit = (long)limit.rlim_max;
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    cgroups_make(argv[optind]);
    raise_descriptor_limit();
    size_t count = table_part.count + rest_part.count;
    struct result *results = mmap(NULL, (count + 1) * sizeof *results, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    must(results == MAP_FAILED ? -1 : 0, "mmap");

    run_part(&table_part, results);
    run_part(&rest_part, results + table_part.count);
    if (options.growth) {
        report_growth_heading();
        run_growth(&table_part, results, &results[count]);
        run_growth(&rest_part, results + table_part.count, &results[count]);
    }
    return any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

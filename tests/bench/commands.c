/* Rows that time whole programs. */
#include "files.h"
#include "programs.h"
#include "stopwatch.h"

#include <err.h>
#include <stdlib.h>

enum {
    /* So that the start of the shell, on either side, is a small part. */
    COMMAND_RUNS = 5
};

double measure_command(enum side side)
{
    const struct command *command = &row.commands[side];
    int runs = row.once ? 1 : COMMAND_RUNS;
    char *script = format(
        "exec 2>&1; runs=0; while [ $((runs += 1)) -le %d ]; do %s; done; :", runs, command->line);
    struct stopwatch watch = stopwatch_start(side);
    program_run(side, WORDS("sh", "-c", script));
    double total = stopwatch_ns(&watch);
    free(script);
    const char *text = read_file("out");
    if (count_of(text, command->proof) < runs)
        errx(EXIT_FAILURE, "%s printed no \"%s\": %.500s", command->line, command->proof, text);
    return total / runs;
}

double measure_start(enum side side)
{
    struct stopwatch watch = stopwatch_start(side);
    if (side == PMUFS)
        pmufs_mount("rw");
    else
        empty_fs_mount(PEER);
    read_file(side == PMUFS ? "pmu/stat" : "peer/count");
    double total = stopwatch_ns(&watch);
    unmount(side, side == PMUFS ? "pmu" : "peer");
    return total;
}

void prepare_listing(void)
{
    prepare_crowd();
    program_run(FLOOR, WORDS("sh", "-c", "mkdir copy && ls pmu | (cd copy && xargs mkdir)"));
}

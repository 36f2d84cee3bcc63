/* What is measured. docs/benchmarks.md gives the methods. */
#include "crowd.h"
#include "row.h"

#define COUNT_OF(rows) (sizeof(rows) / sizeof *(rows))

/* A descriptor an event, and for each target its pidfd and a sentinel. */
#define CROWD                                                                                      \
    .size = 250, .size_unit = "processes", .events = OS_EVENT_COUNT,                               \
    .descriptors = OS_EVENT_COUNT + 2
#define BESIDE_CROWD CROWD, .growth = SAME_COST, .prepare = prepare_reads
#define OVER_CROWD CROWD, .growth = LINEAR_COST
#define EMPTY_FS .peer = "empty file system"
#define PERF_STAT_COMMAND                                                                          \
    {                                                                                              \
        "perf stat -x, -e page-faults -p $PID -- true", ",page-faults,"                            \
    }
#define ATTACHES                                                                                   \
    .peer = "perf stat", .floor = "calls + FUSE", .measure = measure_attaches,                     \
    .event = "page-faults", .commands[PEER] = PERF_STAT_COMMAND
#define SWEEPS                                                                                     \
    OVER_CROWD, .peer = "perf stat -I", .floor = "reads + FUSE", .quantity = CPU_TIME,             \
                .rounds = 11, .repeats = 3, .prepare = prepare_sweeps, .measure = measure_sweeps
#define AGAINST_STAT                                                                               \
    OVER_CROWD, .peer = "`stat`", .floor = "reads + FUSE", .quantity = CPU_TIME, .rounds = 11,     \
                .repeats = 3, .prepare = prepare_bare_sweeps, .measure = measure_against_stat
#define RECORDING                                                                                  \
    .quantity = CPU_TIME, .bar = 3, .rounds = 5, .size = 100000, .size_unit = "samples",           \
    .growth = LINEAR_COST, .prepare = prepare_recording, .measure = measure_recording
#define SLOWDOWN .bar = 1, .rounds = 41, .prepare = prepare_slowdown, .measure = measure_slowdown
#define COUNTED SLOWDOWN, .peer = "perf stat"
#define SAMPLED SLOWDOWN, .peer = "perf record", .event = "cpu-clock:freq=" STRING(SLOWDOWN_HZ)
#define COMPUTING .workload = "compute", .size = 400, .floor = "unmeasured"
#define SWITCHING .workload = "switch", .size = 6000, .floor = "unmeasured"
#define SPAWNING .workload = "spawn", .size = 1000, .floor = "bare events", .bare_floor = true
#define THREADS                                                                                    \
    .size = 200, .size_unit = "threads", .growth = LINEAR_COST, .descriptors = 4,                  \
    .prepare = prepare_threads
#define COMMANDS .rounds = 7, .measure = measure_command
#define STACKS                                                                                     \
    COMMANDS, .once = true, .size = 50000, .prepare = prepare_stacks, .peer = "perf report",       \
              .commands[PEER] = {"perf report -i perf.data --stdio --no-children -g folded",       \
                                 "subject_scramble"}

/* clang-format off */
static const struct row table[] = {
    {"pread", "pread of `count` on a kept descriptor", EMPTY_FS, .floor = "reads + FUSE", .bar = 1,
     .rounds = 21, .repeats = 2000, BESIDE_CROWD, .measure = measure_preads},
    {"open", "open, read to the end, close", EMPTY_FS, .floor = "reads + FUSE", .bar = 1,
     .rounds = 21, .repeats = 600, BESIDE_CROWD, .measure = measure_opens},
    {"attach", "attach, read, detach, by system calls", ATTACHES, .bar = 50,
     .rounds = 15, .repeats = 200, BESIDE_CROWD},
    {"attach-shell", "the same with mkdir, cat and rmdir", .peer = "perf stat",
     .floor = "on tmpfs", .bar = 2, .rounds = 15, BESIDE_CROWD, .measure = measure_command,
     .commands = {
         {"mkdir pmu/$PID/page-faults && cat pmu/$PID/page-faults/count && "
          "rmdir pmu/$PID/page-faults", "0\n"},
         PERF_STAT_COMMAND,
         {"echo 0 >count && mkdir event && cat count && rmdir event", "0\n"}}},
    {"stat-idle", "`stat` of 1,000 events, nine processes in ten idle", SWEEPS, .bar = 2},
    {"stat-idle-open", "the same, opening and closing `stat` each time", SWEEPS, .bar = 2,
     .reopens = true},
    {"stat-busy", "`stat` of 1,000 events, every process having run", SWEEPS, .bar = 1.5,
     .all_run = true},
    {"stat-groups", "the same as 250 groups", SWEEPS, .bar = 3, .all_run = true, .grouped = true},
    {"stat-groups-idle", "the same, nine processes in ten idle", SWEEPS, .bar = 3, .grouped = true},
    {"metrics", "`metrics.prom` of the 1,000 events, nine in ten idle", AGAINST_STAT,
     .bar = 1 / 1.5, .file = "pmu/metrics.prom"},
    {"metrics-busy", "the same, every process having run", AGAINST_STAT, .bar = 1 / 1.5,
     .file = "pmu/metrics.prom", .all_run = true},
    {"memory", "resident memory with them", .peer = "perf stat -I", .quantity = MEMORY, .bar = 2,
     .rounds = 3, .repeats = 2, OVER_CROWD, .prepare = prepare_sweeps, .measure = measure_memory},
    {"samples", "100,000 samples collected and printed", .peer = "perf record, script", RECORDING,
     .file = "samples"},
    {"profile", "`profile` of those", .peer = "perf record, report", RECORDING, .file = "profile"},
    {"count-compute", "a program that computes, counted", COUNTED, COMPUTING},
    {"count-switch", "one that switches threads, counted", COUNTED, SWITCHING},
    {"count-spawn", "one that creates threads, counted", COUNTED, SPAWNING},
    {"sample-compute", "a program that computes, sampled", SAMPLED, COMPUTING},
    {"sample-switch", "one that switches threads, sampled", SAMPLED, SWITCHING},
    {"sample-spawn", "one that creates threads, sampled", SAMPLED, SPAWNING},
    {"idle", "wake-ups in 3 s, with 1,000 events open", .quantity = WAKE_UPS, .rounds = 1,
     .repeats = 30, CROWD, .growth = SAME_COST, .all_run = true, .prepare = prepare_crowd,
     .measure = measure_idle},
};

static const struct row rest[] = {
    {"pread-cpu", "pread of `count`", EMPTY_FS, .floor = "reads + FUSE", .quantity = CPU_TIME,
     .rounds = 11, .repeats = 2000, CROWD, .prepare = prepare_reads, .measure = measure_preads},
    {"readers", "pread of `count` by 16 readers at once", EMPTY_FS, .rounds = 11, .repeats = 8000,
     .size = 16, .size_unit = "readers", .growth = SAME_COST, .prepare = prepare_reads,
     .measure = measure_readers},
    {"readers-stat", "`stat` of 1,000 events by 16 readers at once", .peer = "by one reader",
     .quantity = CPU_TIME, .bar = 1 / 1.5, .rounds = 7, .repeats = 20, CROWD,
     .prepare = prepare_crowd, .measure = measure_stat_readers},
    {"threads-read", "pread of `count`, 200 threads", .floor = "reads + FUSE", .rounds = 11,
     .repeats = 50, THREADS, .measure = measure_preads},
    {"threads-attach", "attach, read, detach, 200 threads", ATTACHES, .rounds = 5, .repeats = 5,
     THREADS},
    {"attach-alone", "attach, read, detach, no other event open", ATTACHES, .rounds = 7,
     .repeats = 100, .prepare = prepare_reads},
    {"attach-user", "the same by another user, on a shared mount", .peer = "by root",
     .rounds = 7, .repeats = 50, CROWD, .prepare = prepare_shared,
     .measure = measure_other_user, .event = "page-faults:u"},
    {"tracepoint-rmdir", "rmdir of a tracepoint", .peer = "of `page-faults`", .rounds = 7,
     .prepare = prepare_reads, .measure = measure_detaches, .event = "sched:sched_switch"},
    {"start", "start-up, to the first read", EMPTY_FS, .rounds = 15, .measure = measure_start},
    {"ls", "`ls -l` of 250 targets", .floor = "on tmpfs", COMMANDS, OVER_CROWD,
     .prepare = prepare_listing,
     .commands = {{"ls -l pmu", " stat.json\n"}, [FLOOR] = {"ls -l copy", " stat.json\n"}}},
    {"catalogue", "`ls -R` of the catalogue", .peer = "perf list", COMMANDS, .once = true,
     .prepare = prepare_reads,
     .commands = {{"ls -R pmu/events", "sched_switch"}, {"perf list --no-desc", "sched_switch"}}},
    {"catalogue-entry", "one entry of the catalogue", .peer = "perf list", COMMANDS, .once = true,
     .prepare = prepare_reads,
     .commands = {{"cat pmu/events/*/page-faults", "page-faults"},
                  {"perf list page-faults", "page-faults"}}},
    {"explain", "`pmufs explain`", .peer = "perf stat", COMMANDS,
     .commands = {{"pmufs explain page-faults", "errno: 0\n"},
                  {"perf stat -x, -e page-faults -- true", ",page-faults,"}}},
    {"refusal-name", "a misspelt name, and its diagnosis", .peer = "perf stat", COMMANDS,
     .prepare = prepare_reads,
     .commands = {{"e=pmu/$PID/page-fualts; mkdir $e; cat $e/error; rmdir $e", "unknown-event"},
                  {"perf stat -e page-fualts -p $PID -- true", "page-fualts"}}},
    {"refusal-kernel", "a refusal by the kernel, and its diagnosis", .peer = "perf stat", COMMANDS,
     .prepare = prepare_reads,
     .commands = {{"e=pmu/$PID/mem:0x1000:w+mem:0x2000:w+mem:0x3000:w+mem:0x4000:w+mem:0x5000:w; "
                   "mkdir $e; cat $e/error; rmdir $e", "cause: "},
                  {"perf stat -e '{mem:0x1000:w,mem:0x2000:w,mem:0x3000:w,mem:0x4000:w,"
                   "mem:0x5000:w}' -p $PID -- true", "mem:0x5000"}}},
    {"summary", "`summary` of each of 250 targets", .peer = "`stat` of each", COMMANDS,
     .once = true, OVER_CROWD, .prepare = prepare_crowd,
     .commands = {{"cat pmu/[0-9]*/summary", "page-faults"},
                  {"cat pmu/[0-9]*/stat", "page-faults"}}},
    {"json", "`stat.json` of 1,000 events", AGAINST_STAT, .file = "pmu/stat.json"},
    {"folded", "`folded` of 50,000 stacks", STACKS,
     .commands[PMUFS] = {"cat $EVENT/folded", "subject_scramble"}},
    {"flame", "`flame.svg` of those", STACKS,
     .commands[PMUFS] = {"cat $EVENT/flame.svg", "subject_scramble"}},
};
/* clang-format on */

const struct part table_part = {"table", "Against the bars", table, COUNT_OF(table)};
const struct part rest_part = {"rest", "Other work", rest, COUNT_OF(rest)};

/*
 * Attaching to a running process without stopping it.
 *
 * A thread that starts meanwhile may or may not have inherited the event, and nothing tells which.
 * So the attach is repeated until no thread has appeared during it. If one always does, the last
 * try stands: it can have missed a thread, but it cannot count one twice.
 */
#include "attach.h"

#include "clock.h"
#include "task.h"
#include "thread_list.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ATTACH_TRIES = 40,
    ATTACH_PATIENCE_NS = 500 * 1000 * 1000,
    /* Many times what clone takes from copying events to showing the new thread in /proc. */
    CLONE_RUN_NS = 100 * 1000,
    SETTLE_PAUSE_US = 60
};

/* Returns how many cells a thread needs, and describes them if `cells` is not NULL. */
static size_t lay_out_cells(const struct counter *counter, const struct cpu_list *present,
                            struct cell *cells)
{
    size_t count = 0;
    for (size_t variant = 0; variant < counter->spec->variant_count; variant++) {
        const struct cpu_list *cpus = &counter->spec->variants[variant].cpus;
        if (!cpus->count)
            cpus = present;
        /* An inherited event can have a ring only if it is bound to one CPU. */
        for (size_t i = 0; i < (counter->recorders ? cpus->count : 1); i++, count++) {
            if (cells) {
                cells[count].cpu = counter->recorders ? cpus->cpus[i] : -1;
                cells[count].variant = variant;
            }
        }
    }
    return count;
}

static int add_sentinel(struct attach *attach, pid_t tid)
{
    struct perf_event_attr leader = counter_attr(attach->counter, 0, 0);
    enum step step = STEP_OPEN;
    int result = sentinels_add(attach->sentinels, attach->opener, &leader, tid, &step);
    return attach_fail(attach, step, result);
}

static int add_part(struct attach *attach, pid_t tid, size_t cell_count,
                    const struct cpu_list *present)
{
    struct counter *counter = attach->counter;
    struct part *part = part_new(tid, cell_count, counter->spec->member_count);
    if (!part || counter_add_part(counter, part)) {
        free(part);
        return attach_fail(attach, STEP_OTHER, -ENOMEM);
    }
    lay_out_cells(counter, present, part->cells);
    int result = attach_open_part(attach, part);
    if (result && !part->open)
        free(counter->parts[--counter->part_count]);
    return result;
}

/*
 * No task may inherit the event without its sentinel, which is why that would come first. But in
 * second place it spares the kernel an interrupt to the thread's CPU. So that order is tried, and
 * it stands if the thread has not run meanwhile, as only an event that starts at once can show.
 */
static int open_thread(struct attach *attach, pid_t tid, size_t cell_count,
                       const struct cpu_list *present)
{
    struct counter *counter = attach->counter;
    if (!attach->sentinels)
        return add_part(attach, tid, cell_count, present);
    bool event_first = !counter_opens_paused(counter) && !counter->spec->onexec;
    int result = event_first ? add_part(attach, tid, cell_count, present) : 0;
    if (result)
        return result;
    result = add_sentinel(attach, tid);
    if (event_first) {
        struct part *part = counter->parts[counter->part_count - 1];
        if (!result && !part_may_have_run(part, counter->read_format))
            return 0;
        attach_discard_part(attach, part);
        free(counter->parts[--counter->part_count]);
    }
    return result ? result : add_part(attach, tid, cell_count, present);
}

static int open_threads(struct attach *attach, const struct thread_list *threads,
                        const struct cpu_list *present)
{
    struct counter *counter = attach->counter;
    size_t cell_count = lay_out_cells(counter, present, NULL);
    /* A sentinel; or for :onexec, a pin and a sentinel of two descriptors. */
    size_t besides = counter->spec->onexec ? 3 : 1;
    attach->failure->descriptors =
        threads->count * (cell_count * counter->spec->member_count + besides);
    for (size_t i = 0; i < threads->count; i++) {
        int result = open_thread(attach, threads->tids[i], cell_count, present);
        if (result && (result != -ESRCH || attach->failure->step != STEP_OPEN))
            return result;
    }
    return 0;
}

struct running_thread {
    pid_t tid;
    int clock; /* an event whose enabled time is the time that the thread has run, or -errno */
};

/* Returns 1 once it is out of any clone that it was in, 0 if time runs out, or -errno. */
static int await_thread(const struct attach *attach, struct running_thread thread,
                        uint64_t deadline)
{
    for (;;) {
        uint64_t count_and_time[2] = {0};
        if (thread.clock >= 0 && read(thread.clock, count_and_time, sizeof count_and_time) > 0 &&
            count_and_time[1] >= CLONE_RUN_NS)
            return 1;
        int cloning = task_may_be_cloning(attach->scope.directory, thread.tid);
        if (cloning <= 0)
            return cloning < 0 ? cloning : 1;
        if (clock_now_ns() > deadline)
            return 0;
        usleep(SETTLE_PAUSE_US);
    }
}

/* A clone that had copied its events before ours were opened shows its thread only later. */
static int await_clones(const struct attach *attach)
{
    const struct counter *counter = attach->counter;
    struct running_thread *running = calloc(counter->part_count + 1, sizeof *running);
    if (!running)
        return -ENOMEM;
    struct perf_event_attr clock = dummy_attr();
    clock.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
    size_t count = 0;
    for (size_t i = 0; i < counter->part_count; i++) {
        pid_t tid = counter->parts[i]->id;
        if (task_may_be_cloning(attach->scope.directory, tid))
            running[count++] = (struct running_thread){
                tid, opener_open(attach->opener, &clock, (struct placement){tid, -1, -1, -1})};
    }
    uint64_t deadline = clock_now_ns() + ATTACH_PATIENCE_NS;
    int settled = 1;
    while (count--) {
        if (settled > 0)
            settled = await_thread(attach, running[count], deadline);
        if (running[count].clock >= 0)
            close(running[count].clock);
    }
    free(running);
    return settled;
}

static bool covers(const struct counter *counter, const struct thread_list *before,
                   const struct thread_list *after)
{
    for (size_t i = 0; i < after->count; i++)
        if (!thread_list_has(before, after->tids[i]))
            return false;
    /* One that is gone may have left its number to a stranger before it was opened. */
    for (size_t i = 0; i < counter->part_count; i++)
        if (!thread_list_has(after, counter->parts[i]->id))
            return false;
    return after->complete;
}

/* Returns 1 if the attach is exact, 0 if it may not be, or -errno. */
static int try_process(struct attach *attach, const struct cpu_list *present)
{
    struct thread_list before = {0};
    struct thread_list after = {0};
    int directory = attach->scope.directory;
    int result = attach_fail(attach, STEP_ATTACH,
                             task_list_threads(directory, attach->scope.number, &before));
    if (!result)
        result = open_threads(attach, &before, present);
    if (!result) {
        int settled = await_clones(attach);
        result = attach_fail(
            attach, STEP_ATTACH,
            settled < 0 ? settled : task_list_threads(directory, attach->scope.number, &after));
        if (!result)
            result = settled && covers(attach->counter, &before, &after);
    }
    thread_list_free(&before);
    thread_list_free(&after);
    return result;
}

static int attach_process(struct attach *attach, const struct cpu_list *present)
{
    struct counter *counter = attach->counter;
    uint64_t deadline = clock_now_ns() + ATTACH_PATIENCE_NS;
    for (unsigned try = 1;; try++) {
        int exact = try_process(attach, present);
        if (exact)
            return exact < 0 ? exact : 0;
        if (try == ATTACH_TRIES || clock_now_ns() > deadline) {
            counter->inexact_tries = try;
            return 0;
        }
        /* Rings go before their descriptors, so parts that have them are closed as a whole. */
        for (size_t i = 0; !counter->recorders && i < counter->part_count; i++)
            attach_discard_part(attach, counter->parts[i]);
        counter_clear(counter);
        if (attach->sentinels)
            sentinels_clear(attach->sentinels);
    }
}

int attach_tasks(struct attach *attach)
{
    struct counter *counter = attach->counter;
    /* A task's event may be bound to an offline CPU, and counts there once it is online. */
    struct cpu_list present = {0};
    int result = counter->recorders ? host_cpus(attach->host, "present", &present) : 0;
    if (result)
        return attach_fail(attach, STEP_OTHER, result);
    if (attach->scope.kind == TARGET_PROCESS) {
        result = attach_process(attach, &present);
    } else {
        const struct thread_list one = {.tids = &attach->scope.number, .count = 1};
        result = open_threads(attach, &one, &present);
    }
    cpu_list_free(&present);
    if (result)
        return result;
    if (!counter->part_count || !task_holds_number(attach->scope.directory))
        return attach_fail(attach, STEP_ATTACH, -ESRCH);
    return attach_fail(attach, STEP_OTHER, counter_begin(counter, 0, counter->part_count));
}

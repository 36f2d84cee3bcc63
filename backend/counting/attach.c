#include "attach.h"

#include "closer.h"
#include "slow.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    GROUP_TRIES = 40
};

int attach_fail(struct attach *attach, enum step step, int result)
{
    if (!result)
        return 0;
    struct failure *failure = attach->failure;
    failure->error = -result;
    failure->step = step == STEP_OPEN && attach->opener->helper_failed ? STEP_HELPER : step;
    if (result == -EDQUOT) {
        failure->resource = step == STEP_QUOTA ? RESOURCE_DESCRIPTORS : RESOURCE_SAMPLE_BYTES;
        failure->step = STEP_QUOTA;
    }
    return result;
}

static void discard_gauges(struct attach *attach, struct cell *cell, bool all)
{
    for (size_t member = attach->counter->spec->member_count; member-- > 0;) {
        int *fd = &cell->gauges[member].fd;
        bool hold =
            !attach->held[member] && counter_closes_slowly(attach->counter, cell->variant, member);
        if (*fd < 0 || !(hold || all))
            continue;
        if (hold) {
            ioctl(*fd, PERF_EVENT_IOC_DISABLE, 0);
            attach->held[member] = *fd + 1;
        } else {
            close(*fd);
        }
        *fd = -1;
    }
}

void attach_discard_part(struct attach *attach, struct part *part)
{
    for (size_t i = 0; i < part->cell_count; i++)
        discard_gauges(attach, &part->cells[i], false);
    counter_close_part(attach->counter, part);
}

static int open_members(struct attach *attach, struct cell *cell, pid_t tid)
{
    struct placement where = {tid, cell->cpu, -1, -1};
    if (attach->scope.kind == TARGET_CGROUP)
        where.cgroup = attach->scope.directory;
    for (size_t member = 0; member < attach->counter->spec->member_count; member++) {
        struct perf_event_attr attr = counter_attr(attach->counter, cell->variant, member);
        attach->failure->member = member;
        int fd = opener_open(attach->opener, &attr, where);
        if (fd < 0)
            return fd;
        cell->gauges[member].fd = fd;
        where.leader = cell->gauges[0].fd;
    }
    return 0;
}

/* NULL if no member needs a hardware counter. */
static const struct perf_event_attr *first_hardware_member(const struct spec *spec)
{
    for (size_t member = 0; member < spec->member_count; member++)
        if (attr_needs_pmu(&spec->variants[0].attrs[member]))
            return &spec->variants[0].attrs[member];
    return NULL;
}

/*
 * The kernel swaps equal sets of events between a task and its child. An event that is not
 * inherited makes the sets differ. Before Linux 6.2, hardware events are a set of their own.
 * Returns its descriptor, or -errno.
 */
static int open_pin(struct attach *attach, pid_t tid)
{
    const struct perf_event_attr *hardware = first_hardware_member(attach->counter->spec);
    struct perf_event_attr attr = dummy_attr();
    struct placement where = {tid, -1, -1, -1};
    attr.disabled = attr.remove_on_exec = 1;
    int fd = -1;
    if (hardware) {
        struct perf_event_attr twin = *hardware;
        twin.disabled = twin.remove_on_exec = 1;
        twin.sample_period = twin.sample_type = 0;
        twin.freq = 0;
        twin.precise_ip = 0;
        fd = opener_open(attach->opener, &twin, where);
    }
    /* If the hardware refuses, it is the event's own open that should say so. */
    if (fd < 0)
        fd = opener_open(attach->opener, &attr, where);
    if (fd == -EINVAL) {
        attr.remove_on_exec = 0; /* before Linux 5.13 */
        fd = opener_open(attach->opener, &attr, where);
    }
    return fd;
}

/* A clone between two opens spoils a group: the child has half of it, or takes the leader away. */
static bool is_race(const struct attach *attach, int result)
{
    return result == -ECHILD ||
           (attach->failure->member && (result == -EINVAL || result == -ENODEV));
}

static int open_group(struct attach *attach, struct cell *cell, pid_t tid)
{
    attach->failure->variant = cell->variant;
    attach->failure->cpu = cell->cpu;
    if (attach->counter->spec->member_count == 1 || !target_kind_is_task(attach->scope.kind))
        return open_members(attach, cell, tid);
    int pin = -1;
    int result = 0;
    for (int try = 1;; try++) {
        result = open_members(attach, cell, tid);
        if (!result)
            result = cell_check(cell);
        if (!is_race(attach, result) || try == GROUP_TRIES)
            break;
        discard_gauges(attach, cell, true);
        if (pin < 0)
            pin = open_pin(attach, tid);
    }
    if (pin >= 0)
        close(pin);
    return result;
}

static int attach_rings(struct attach *attach, const struct cell *cell)
{
    const struct counter *counter = attach->counter;
    int result = 0;
    for (size_t member = 0; !result && member < counter->spec->member_count; member++) {
        attach->failure->member = member;
        struct recorder *recorder = counter_recorder(counter, member);
        if (recorder)
            result = recorder_attach(recorder, counter->role, cell->cpu, cell->gauges[member].fd);
    }
    return attach_fail(attach, STEP_MAP, result);
}

static int open_descriptors(struct attach *attach, struct part *part)
{
    const struct counter *counter = attach->counter;
    pid_t tid = target_kind_is_task(counter->kind) ? part->id : -1;
    int result = 0;
    /* After a swap, a child's exec would use up the task's enable_on_exec. */
    if (counter->spec->onexec && (part->pin = open_pin(attach, tid)) < 0)
        result = attach_fail(attach, STEP_OPEN, part->pin);
    for (size_t i = 0; !result && i < part->cell_count; i++)
        result = attach_fail(attach, STEP_OPEN, open_group(attach, &part->cells[i], tid));
    if (!result && counter_opens_paused(counter))
        result = attach_fail(attach, STEP_OTHER, part_switch(part, false));
    for (size_t i = 0; !result && counter->recorders && i < part->cell_count; i++)
        result = attach_rings(attach, &part->cells[i]);
    return result;
}

int attach_open_part(struct attach *attach, struct part *part)
{
    struct counter *counter = attach->counter;
    int result = account_charge(counter->account, RESOURCE_DESCRIPTORS,
                                counter_part_descriptors(counter, part));
    if (result)
        return attach_fail(attach, STEP_QUOTA, result);
    part->open = true;
    part->software = !first_hardware_member(counter->spec);
    counter->open_parts++;
    result = open_descriptors(attach, part);
    /* A ring may now depend on this part: the caller closes a task's counter as a whole. */
    if (result && (attach->failure->step != STEP_MAP || !target_kind_is_task(counter->kind)))
        attach_discard_part(attach, part);
    return result;
}

void attach_release_held(struct attach *attach)
{
    for (size_t member = 0; member < attach->counter->spec->member_count; member++)
        if (attach->held[member])
            closer_close_later(attach->held[member] - 1);
}

int attach_run(struct attach *attach)
{
    slow_work_ahead();
    *attach->failure = (struct failure){.cpu = -1};
    int result =
        target_kind_is_task(attach->scope.kind) ? attach_tasks(attach) : attach_cpus(attach);
    attach_release_held(attach);
    return result;
}

int attach_try_once(struct attach *attach, pid_t tid, int cpu, size_t variant)
{
    struct part *part = part_new(0, 1, attach->counter->spec->member_count);
    if (!part)
        return -ENOMEM;
    part->cells[0].cpu = cpu;
    part->cells[0].variant = variant;
    int result = open_members(attach, &part->cells[0], tid);
    discard_gauges(attach, &part->cells[0], true);
    free(part);
    return result;
}

#include "counter.h"

#include "array.h"
#include "closer.h"
#include "part_read.h"
#include "slow.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    ENABLE_AGAIN_US = 50
};

static bool kernel_counts_lost;

void counters_init(void)
{
    struct perf_event_attr attr = dummy_attr();
    attr.read_format = PERF_FORMAT_LOST;
    /* The format is checked first, so a task that cannot exist makes this a question only. */
    kernel_counts_lost = perf_open(&attr, (struct placement){INT_MAX, -1, -1, -1}) != -EINVAL;
}

void counter_prepare(struct counter *counter)
{
    counter->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    if (counter->spec->member_count > 1)
        counter->read_format |= PERF_FORMAT_GROUP;
    if (counter->recorders && kernel_counts_lost)
        counter->read_format |= PERF_FORMAT_LOST;
    counter->stopped = counter->spec->stopped;
}

struct recorder *counter_recorder(const struct counter *counter, size_t member)
{
    /* Newer kernels tell only the leader that they have throttled a group. */
    size_t last = member == 0 ? counter->spec->member_count - 1 : member;
    while (member < last && !counter->recorders[member])
        member++;
    return counter->recorders[member];
}

struct perf_event_attr counter_attr(const struct counter *counter, size_t variant, size_t member)
{
    const struct spec *spec = counter->spec;
    struct perf_event_attr attr = spec->variants[variant].attrs[member];
    attr.read_format = counter->read_format;
    /* Newer kernels ask for the right to see kernel frames even if no sample can have one. */
    attr.exclude_callchain_kernel = attr.exclude_kernel;
    attr.inherit = counter->kind == TARGET_PROCESS;
    attr.inherit_thread = attr.inherit && spec->nofork;
    /* Otherwise the leader opens enabled: only then does the kernel check that its group fits. */
    attr.disabled = attr.enable_on_exec = spec->onexec && member == 0;
    if (!counter->recorders)
        return attr;
    /* The kernel wants one clock in a group. */
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;
    const struct recorder *recorder = counter_recorder(counter, member);
    if (recorder)
        recorder_prepare(recorder, counter->role, &attr);
    return attr;
}

size_t counter_part_descriptors(const struct counter *counter, const struct part *part)
{
    return part->cell_count * part->member_count + counter->spec->onexec;
}

int counter_add_part(struct counter *counter, struct part *part)
{
    if (!ARRAY_RESERVE(counter->parts, counter->part_capacity, counter->part_count + 1))
        return -ENOMEM;
    counter->parts[counter->part_count++] = part;
    return 0;
}

static void announce_if_large(const struct counter *counter)
{
    if (counter->open_parts &&
        counter->open_parts * counter->parts[0]->cell_count > QUICK_DESCRIPTORS)
        slow_work_ahead();
}

bool counter_closes_slowly(const struct counter *counter, size_t variant, size_t member)
{
    return counter->spec->variants[variant].attrs[member].type == PERF_TYPE_TRACEPOINT;
}

static void detach_rings(struct counter *counter, int cpu)
{
    for (size_t member = 0; counter->recorders && member < counter->spec->member_count; member++)
        if (counter->recorders[member])
            recorder_detach(counter->recorders[member], counter->role, cpu);
}

void counter_close_part(struct counter *counter, struct part *part)
{
    if (!part->open)
        return;
    if (!target_kind_is_task(counter->kind))
        detach_rings(counter, part->id);
    for (size_t i = 0; i < part->cell_count; i++) {
        for (size_t member = part->member_count; member-- > 0;) {
            struct gauge *gauge = &part->cells[i].gauges[member];
            if (gauge->fd >= 0 && counter_closes_slowly(counter, part->cells[i].variant, member))
                closer_close_later(gauge->fd);
            else if (gauge->fd >= 0)
                close(gauge->fd);
            /* A descriptor that is opened in its place starts from 0. */
            *gauge = (struct gauge){.fd = -1, .offset = reading_plus(gauge->offset, gauge->raw)};
        }
    }
    if (part->pin >= 0)
        close(part->pin);
    part->pin = -1;
    account_refund(counter->account, RESOURCE_DESCRIPTORS, counter_part_descriptors(counter, part));
    part->open = part->frozen = false;
    counter->open_parts--;
}

void counter_close(struct counter *counter)
{
    announce_if_large(counter);
    if (counter->open_parts)
        detach_rings(counter, -1);
    for (size_t i = 0; i < counter->part_count; i++)
        counter_close_part(counter, counter->parts[i]);
}

void counter_clear(struct counter *counter)
{
    counter_close(counter);
    for (size_t i = 0; i < counter->part_count; i++)
        free(counter->parts[i]);
    free(counter->parts);
    counter->parts = NULL;
    counter->part_count = counter->part_capacity = 0;
}

__attribute__((flatten)) int counter_read(struct counter *counter)
{
    if (counter->stopped)
        return 0;
    announce_if_large(counter);
    int result = 0;
    bool always_runs = counter->kind == TARGET_CPU || counter->kind == TARGET_SYSTEM;
    for (size_t i = 0; !result && i < counter->part_count; i++) {
        struct part *part = counter->parts[i];
        const struct reading *clock = &part->cells[0].gauges[0].raw;
        uint64_t before = clock->enabled_ns;
        result = part_read(part, counter->read_format);
        part->frozen = always_runs && part->open && !part->evicted && clock->enabled_ns == before;
    }
    return result;
}

static int switch_parts(struct counter *counter, size_t first, size_t count, bool on)
{
    int result = 0;
    for (size_t i = first; !result && i < first + count; i++)
        result = part_switch(counter->parts[i], on);
    return result;
}

static int enable_parts(struct counter *counter, size_t first, size_t count)
{
    counter->unsettled = counter->kind == TARGET_PROCESS;
    return switch_parts(counter, first, count, true);
}

void counters_await_clones(void)
{
    slow_work_ahead();
    usleep(ENABLE_AGAIN_US);
}

int counter_settle(struct counter *counter)
{
    bool again = counter->unsettled && !counter->stopped;
    counter->unsettled = false;
    return again ? switch_parts(counter, 0, counter->part_count, true) : 0;
}

static int skip_parts(struct counter *counter, size_t first, size_t count)
{
    int result = 0;
    for (size_t i = first; !result && i < first + count; i++)
        result = part_skip(counter->parts[i], counter->read_format);
    return result;
}

/* Members of a group, and counts and their samples, must all start at one moment. */
bool counter_opens_paused(const struct counter *counter)
{
    return counter->role == RING_SAMPLES && !counter->spec->onexec &&
           (counter->stopped || counter->recorders || counter->spec->member_count > 1);
}

int counter_begin(struct counter *counter, size_t first, size_t count)
{
    if (!counter_opens_paused(counter))
        return 0;
    int result = skip_parts(counter, first, count);
    if (!result && !counter->stopped)
        result = enable_parts(counter, first, count);
    if (result || !counter->unsettled)
        return result;
    counters_await_clones();
    return counter_settle(counter);
}

/* An exec enables a task of an :onexec event even while it is stopped, and it then samples. */
static void set_stopped(struct counter *counter, bool stopped)
{
    counter->stopped = stopped;
    for (size_t member = 0; counter->recorders && member < counter->spec->member_count; member++)
        if (counter->recorders[member])
            recorder_set_stopped(counter->recorders[member], stopped);
}

int counter_stop(struct counter *counter)
{
    if (counter->stopped)
        return 0;
    announce_if_large(counter);
    int result = switch_parts(counter, 0, counter->part_count, false);
    if (!result)
        result = counter_read(counter);
    set_stopped(counter, !result);
    return result;
}

int counter_start(struct counter *counter)
{
    if (!counter->stopped)
        return 0;
    announce_if_large(counter);
    /* An exec can have enabled a task of an :onexec event in the meantime. */
    int result = skip_parts(counter, 0, counter->part_count);
    if (result)
        return result;
    set_stopped(counter, false);
    result = enable_parts(counter, 0, counter->part_count);
    if (result)
        set_stopped(counter, true);
    return result;
}

int counter_reset(struct counter *counter)
{
    /* Pausing keeps samples and count in step, but would start tasks that await their exec. */
    bool pause = counter->recorders && !counter->stopped && !counter->spec->onexec;
    int result = pause ? counter_stop(counter) : counter_read(counter);
    if (result)
        return result;
    for (size_t i = 0; i < counter->part_count; i++)
        part_zero(counter->parts[i]);
    for (size_t member = 0; counter->recorders && member < counter->spec->member_count; member++)
        if (counter->recorders[member])
            recorder_reset(counter->recorders[member]);
    return pause ? counter_start(counter) : 0;
}

unsigned __int128 counter_estimate(struct counter *counter, size_t member)
{
    unsigned __int128 sum = 0;
    for (size_t i = 0; i < counter->part_count; i++) {
        struct part *part = counter->parts[i];
        estimate_advance(&part->estimates[member], part_reading(part, member, EVERY_VARIANT));
        sum += part->estimates[member].value;
    }
    return sum;
}

bool counter_is_evicted(const struct counter *counter)
{
    for (size_t i = 0; i < counter->part_count; i++)
        if (counter->parts[i]->evicted)
            return true;
    return false;
}

uint64_t counter_raw_time_ns(const struct counter *counter)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < counter->part_count; i++)
        for (size_t cell = 0; cell < counter->parts[i]->cell_count; cell++)
            sum += counter->parts[i]->cells[cell].gauges[0].raw.enabled_ns;
    return sum;
}

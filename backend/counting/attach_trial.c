/* Asking the kernel whether it would take an event, by opening it once and closing it. */
#include "attach.h"

#include "slow.h"
#include "task.h"
#include "thread_list.h"

#include <errno.h>
#include <sched.h>

static int try_threads(struct attach *attach)
{
    int result = attach_try_once(attach, attach->scope.number, -1, 0);
    if (result != -ESRCH || attach->scope.kind != TARGET_PROCESS)
        return result;
    /* The main thread may have exited before the others. */
    struct thread_list threads = {0};
    int listed = task_list_threads(attach->scope.directory, attach->scope.number, &threads);
    for (size_t i = 0; !listed && result == -ESRCH && i < threads.count; i++)
        result = attach_try_once(attach, threads.tids[i], -1, 0);
    thread_list_free(&threads);
    return listed ? listed : result;
}

static int try_cpu(struct attach *attach)
{
    const struct spec *spec = attach->counter->spec;
    if (attach->scope.kind == TARGET_CPU) {
        size_t variant = spec->variant_count - 1;
        while (variant && !cpu_list_has(&spec->variants[variant].cpus, attach->scope.number))
            variant--;
        return attach_try_once(attach, -1, attach->scope.number, variant);
    }
    const struct cpu_list *cpus = &spec->variants[0].cpus;
    return attach_try_once(attach, -1, cpus->count ? cpus->cpus[0] : sched_getcpu(), 0);
}

static int try_spec(struct attach attach, const struct spec *spec)
{
    if (spec->member_count > GROUP_MEMBER_LIMIT)
        return -E2BIG;
    slow_work_ahead();
    struct counter counter = {.spec = spec, .kind = attach.scope.kind};
    counter_prepare(&counter);
    attach.counter = &counter;
    int result = target_kind_is_task(counter.kind) ? try_threads(&attach) : try_cpu(&attach);
    attach_release_held(&attach);
    return result;
}

int attach_try(const struct host *host, struct opener *opener, struct scope scope,
               const struct spec *spec)
{
    struct failure failure = {0};
    return try_spec((struct attach){host, NULL, opener, scope, &failure, NULL, {0}}, spec);
}

/*
 * Two things come before an event and can take milliseconds: the rings and helpers of one that
 * samples, and a sentinel that is the host's first task event for a while.
 */
static bool is_worth_trying_first(const struct spec *spec, enum target_kind kind)
{
    uint32_t type = spec->variants[0].attrs[0].type;
    /* A tracepoint that did open would be slower still to close. */
    if (type == PERF_TYPE_TRACEPOINT)
        return false;
    return spec_member_samples(spec, 0) ||
           (type != PERF_TYPE_SOFTWARE && target_kind_is_task(kind) && !sentinels_exist());
}

int attach_refuse_early(struct attach *attach, const struct spec *spec)
{
    if (spec->member_count > GROUP_MEMBER_LIMIT)
        return attach_fail(attach, STEP_OTHER, -E2BIG);
    if (!is_worth_trying_first(spec, attach->scope.kind))
        return 0;
    int result = try_spec(*attach, spec);
    /* What may be a race, or a matter of one CPU, is left to the real attach. */
    bool final = !attach->failure->member && spec->variant_count == 1 && !spec->uncore &&
                 result != -ESRCH && result != -ENODEV && result != -ENOMEM;
    return final ? attach_fail(attach, STEP_OPEN, result) : 0;
}

/* Attaching to CPUs: one, all, those of an uncore unit, or all on behalf of a cgroup. */
#include "attach.h"

#include <errno.h>
#include <stdlib.h>

/* Returns the index of the part, which is new unless its CPU or cgroup is returning, or -ENOMEM. */
static ssize_t find_part(struct counter *counter, size_t old_parts, int cpu, size_t variant)
{
    for (size_t i = 0; i < old_parts; i++)
        if (counter->parts[i]->id == cpu && counter->parts[i]->cells[0].variant == variant)
            return (ssize_t)i;
    struct part *part = part_new(cpu, 1, counter->spec->member_count);
    if (!part || counter_add_part(counter, part)) {
        free(part);
        return -ENOMEM;
    }
    part->cells[0].cpu = cpu;
    part->cells[0].variant = variant;
    return (ssize_t)counter->part_count - 1;
}

static int open_cpu(struct attach *attach, size_t old_parts, int cpu, size_t variant)
{
    struct counter *counter = attach->counter;
    ssize_t index = find_part(counter, old_parts, cpu, variant);
    if (index < 0)
        return attach_fail(attach, STEP_OTHER, (int)index);
    struct part *part = counter->parts[index];
    if (part->open)
        return 0;
    int result = attach_open_part(attach, part);
    if (!result)
        return attach_fail(attach, STEP_OTHER, counter_begin(counter, (size_t)index, 1));
    if ((size_t)index >= old_parts)
        free(counter->parts[--counter->part_count]);
    return result;
}

static int open_variants(struct attach *attach, size_t old_parts, int cpu)
{
    const struct spec *spec = attach->counter->spec;
    bool listed = false;
    int result = 0;
    for (size_t variant = 0; !result && variant < spec->variant_count; variant++) {
        const struct cpu_list *cpus = &spec->variants[variant].cpus;
        if (!cpus->count || cpu_list_has(cpus, cpu)) {
            listed = true;
            result = open_cpu(attach, old_parts, cpu, variant);
        }
    }
    /* A core that was offline at mkdir is in no core type's list; only its own type will open. */
    if (!listed && old_parts && !spec->uncore)
        for (size_t variant = 0; variant < spec->variant_count; variant++)
            if (open_cpu(attach, old_parts, cpu, variant) == 0)
                break;
    return result;
}

int attach_cpus(struct attach *attach)
{
    struct counter *counter = attach->counter;
    size_t old_parts = counter->part_count;
    struct cpu_list online = {0};
    int result = attach_fail(attach, STEP_OTHER, host_cpus(attach->host, "online", &online));
    bool one = attach->scope.kind == TARGET_CPU;
    attach->failure->descriptors = (one ? 1 : online.count) * counter->spec->member_count;
    for (size_t i = 0; !result && i < online.count; i++) {
        if (!one || online.cpus[i] == attach->scope.number)
            result = open_variants(attach, old_parts, online.cpus[i]);
        /* It went offline just now. */
        if (result == -ENODEV && counter->open_parts)
            result = 0;
    }
    cpu_list_free(&online);
    if (result || counter->part_count)
        return result;
    attach->failure->cpu = one ? attach->scope.number : -1;
    return attach_fail(attach, STEP_OPEN, -ENODEV);
}

/* Attaching to CPUs: one, all, those of an uncore unit, or all on behalf of a cgroup. */
#include "attach.h"

#include <errno.h>
#include <stdlib.h>

/* The CPUs on which one variant is to be opened. */
struct places {
    size_t variant;
    const struct cpu_list *cpus;
    bool moving;      /* the kernel moves an uncore event off a CPU that goes offline */
    size_t old_parts; /* how many there were before this attach */
};

static bool has_moved(const struct places *places, const struct part *part)
{
    return places->moving && part->cells[0].variant == places->variant &&
           !cpu_list_has(places->cpus, part->id);
}

/* Returns the index of the part, which is new unless its CPU or cgroup is returning, or -ENOMEM. */
static ssize_t find_part(struct counter *counter, const struct places *places, int cpu)
{
    ssize_t moved = -1;
    for (size_t i = 0; i < places->old_parts; i++) {
        const struct part *part = counter->parts[i];
        if (part->id == cpu && part->cells[0].variant == places->variant)
            return (ssize_t)i;
        if (moved < 0 && has_moved(places, part))
            moved = (ssize_t)i;
    }
    if (moved >= 0)
        return moved;
    struct part *part = part_new(cpu, 1, counter->spec->member_count);
    if (!part || counter_add_part(counter, part)) {
        free(part);
        return -ENOMEM;
    }
    return (ssize_t)counter->part_count - 1;
}

static int open_cpu(struct attach *attach, const struct places *places, int cpu)
{
    struct counter *counter = attach->counter;
    ssize_t index = find_part(counter, places, cpu);
    if (index < 0)
        return attach_fail(attach, STEP_OTHER, (int)index);
    struct part *part = counter->parts[index];
    if (part->open)
        return 0;
    part->id = part->cells[0].cpu = cpu;
    part->cells[0].variant = places->variant;
    int result = attach_open_part(attach, part);
    if (!result)
        return attach_fail(attach, STEP_OTHER, counter_begin(counter, (size_t)index, 1));
    if ((size_t)index >= places->old_parts)
        free(counter->parts[--counter->part_count]);
    return result;
}

/* Asks anew: a CPU can go offline during the attach, but ENODEV has other causes too. */
static bool is_online(const struct host *host, int cpu)
{
    struct cpu_list online = {0};
    bool found = host_cpus(host, "online", &online) || cpu_list_has(&online, cpu);
    cpu_list_free(&online);
    return found;
}

static int open_places(struct attach *attach, const struct places *places,
                       const struct cpu_list *online)
{
    struct counter *counter = attach->counter;
    /* Left open, they would count their socket a second time. */
    for (size_t i = 0; i < places->old_parts; i++)
        if (has_moved(places, counter->parts[i]))
            counter_close_part(counter, counter->parts[i]);
    for (size_t i = 0; i < places->cpus->count; i++) {
        int cpu = places->cpus->cpus[i];
        if (!cpu_list_has(online, cpu) ||
            (attach->scope.kind == TARGET_CPU && cpu != attach->scope.number))
            continue;
        int result = open_cpu(attach, places, cpu);
        if (result && (result != -ENODEV || is_online(attach->host, cpu)))
            return result;
    }
    return 0;
}

/* A PMU lists only CPUs that are online, so the list that the name resolved to goes out of date. */
static int read_pmu_cpus(const struct attach *attach, const char *pmu, struct cpu_list *cpus)
{
    SCOPED_TEXT list = {0};
    int result = host_read(attach->host, &list, HOST_PMUS "/%s/%s", pmu,
                           attach->counter->spec->uncore ? "cpumask" : "cpus");
    return result ? result : cpu_list_parse(cpus, text_string(&list));
}

static int open_variant(struct attach *attach, size_t index, size_t old_parts,
                        const struct cpu_list *online)
{
    const struct spec *spec = attach->counter->spec;
    const struct variant *variant = &spec->variants[index];
    struct places places = {index, online, spec->uncore && attach->scope.kind == TARGET_SYSTEM,
                            old_parts};
    struct cpu_list current = {0};
    int result = 0;
    if (spec->uncore || spec->variant_count > 1 || variant->cpus.count) {
        places.cpus = old_parts ? &current : &variant->cpus;
        if (old_parts)
            result = attach_fail(attach, STEP_OTHER, read_pmu_cpus(attach, variant->pmu, &current));
    }
    if (!result)
        result = open_places(attach, &places, online);
    cpu_list_free(&current);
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
    for (size_t variant = 0; !result && variant < counter->spec->variant_count; variant++)
        result = open_variant(attach, variant, old_parts, &online);
    cpu_list_free(&online);
    if (result || counter->part_count)
        return result;
    attach->failure->cpu = one ? attach->scope.number : -1;
    return attach_fail(attach, STEP_OPEN, -ENODEV);
}

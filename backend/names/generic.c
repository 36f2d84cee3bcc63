#include "generic.h"

#include "pmus.h"
#include "sysfs.h"

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, "PERF_COUNT_HW_" #id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id, "PERF_COUNT_SW_" #id
#define CACHE(id) PERF_COUNT_HW_CACHE_##id, "PERF_COUNT_HW_CACHE_" #id

static const struct simple_event {
    const char *name;
    const char *alias;
    uint32_t type;
    uint64_t config;
    const char *constant; /* libpfm4 takes the kernel's constant as a name */
    const char *description;
} simple_events[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "Core clock cycles while not halted"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS), "Instructions retired"},
    {"task-clock", NULL, SOFTWARE(TASK_CLOCK), "Time that the tasks ran, in nanoseconds"},
    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "Time by the CPU's timer, in nanoseconds"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "Page faults"},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "Context switches"},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "Moves of a task to another CPU"},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "Page faults served without I/O"},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "Page faults that needed I/O"},
    {"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "Unaligned accesses that trapped"},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS), "Instructions that the kernel emulated"},
    {"cgroup-switches", NULL, SOFTWARE(CGROUP_SWITCHES), "Context switches into another cgroup"},
    {"dummy", NULL, SOFTWARE(DUMMY), "A placeholder that counts nothing"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "Branches retired"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "Mispredicted branches"},
    {"cache-references", NULL, HARDWARE(CACHE_REFERENCES),
     "Cache accesses; the CPU decides which level"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES), "Cache misses; the CPU decides which level"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "Bus clock cycles"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "Unhalted cycles at a fixed reference rate"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "Cycles stalled in fetch or decode"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "Cycles stalled in execution or retirement"},
};

enum {
    READS = 1 << PERF_COUNT_HW_CACHE_OP_READ,
    WRITES = 1 << PERF_COUNT_HW_CACHE_OP_WRITE,
    PREFETCHES = 1 << PERF_COUNT_HW_CACHE_OP_PREFETCH,
    OPERATION_SHIFT = 8,
    MISS = PERF_COUNT_HW_CACHE_RESULT_MISS << 16
};

static const struct cache {
    const char *name;
    const char *alias;
    uint64_t config;
    const char *constant;
    unsigned operations;
    const char *description;
} caches[] = {
    {"L1-dcache", "l1d", CACHE(L1D), READS | WRITES | PREFETCHES, "Level 1 data cache"},
    {"L1-icache", "l1i", CACHE(L1I), READS | PREFETCHES, "Level 1 instruction cache"},
    {"LLC", NULL, CACHE(LL), READS | WRITES | PREFETCHES, "Last level cache"},
    {"dTLB", "d-tlb", CACHE(DTLB), READS | WRITES | PREFETCHES, "Data TLB"},
    {"iTLB", "i-tlb", CACHE(ITLB), READS, "Instruction TLB"},
    {"branch", "bpu", CACHE(BPU), READS, "Branch predictor"},
    {"node", NULL, CACHE(NODE), READS | WRITES | PREFETCHES, "NUMA node memory"},
};

/* In the kernel's order. */
static const struct {
    const char *one;
    const char *many;
    const char *mask; /* as libpfm4 and perf also call it */
} operations[] = {{"load", "loads", "read"},
                  {"store", "stores", "write"},
                  {"prefetch", "prefetches", "prefetch"}};

static const char *cache_event_name(struct request *request, const struct cache *cache,
                                    size_t operation, bool miss)
{
    return miss ? say(request, "%s-%s-misses", cache->name, operations[operation].one)
                : say(request, "%s-%s", cache->name, operations[operation].many);
}

/* Reads the words that follow a cache's name, as in "load-misses" or "READ:MISS". */
static bool take_cache_words(const struct words *words, size_t *next, size_t *operation, bool *miss)
{
    size_t first = *next;
    for (size_t i = 0; i < ARRAY_LENGTH(operations) && *next == first && first < words->count;
         i++) {
        const char *word = words->items[first];
        if (same_word(word, operations[i].one) || same_word(word, operations[i].many) ||
            same_word(word, operations[i].mask)) {
            *operation = i;
            ++*next;
        }
    }
    if (*next < words->count) {
        const char *word = words->items[*next];
        *miss = same_word(word, "misses") || same_word(word, "miss");
        if (*miss || same_word(word, "access") || same_word(word, "refs"))
            ++*next;
    }
    return *next > first;
}

static bool describe_cache_event(struct request *request, const struct cache *cache,
                                 const struct words *words, size_t *next, struct generic *out)
{
    size_t operation = 0;
    bool miss = false;
    if (!take_cache_words(words, next, &operation, &miss) ||
        !(cache->operations & (1U << operation)))
        return false;
    *out = (struct generic){
        .name = cache_event_name(request, cache, operation, miss),
        .description = say(request, "%s: %s%s", cache->description, operations[operation].many,
                           miss ? " that missed" : ""),
        .type = PERF_TYPE_HW_CACHE,
        .config = cache->config | operation << OPERATION_SHIFT | (miss ? MISS : 0),
    };
    return true;
}

static const char *after_cache(const char *name, const char *cache)
{
    if (!cache || !starts_with(name, cache) || name[strlen(cache)] != '-')
        return NULL;
    return name + strlen(cache) + 1;
}

bool generic_find(struct request *request, const char *name, struct generic *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(simple_events); i++) {
        const struct simple_event *event = &simple_events[i];
        if (same_word(name, event->name) || (event->alias && same_word(name, event->alias)) ||
            same_word(name, event->constant)) {
            *out = (struct generic){event->name, event->description, event->type, event->config};
            return true;
        }
    }
    for (size_t i = 0; i < ARRAY_LENGTH(caches); i++) {
        const char *rest = after_cache(name, caches[i].name);
        rest = rest ? rest : after_cache(name, caches[i].alias);
        if (!rest)
            continue;
        struct words words = words_split(request, rest, "-");
        size_t next = 0;
        return describe_cache_event(request, &caches[i], &words, &next, out) && next == words.count;
    }
    return false;
}

/* libpfm4's spelling: PERF_COUNT_HW_CACHE_L1D:READ:MISS. */
static bool find_cache_by_constant(struct request *request, const struct words *words, size_t *next,
                                   struct generic *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(caches); i++)
        if (same_word(words->items[0], caches[i].constant))
            return describe_cache_event(request, &caches[i], words, next, out);
    return false;
}

void generic_add_names(struct request *request, struct words *names, bool with_aliases)
{
    for (size_t i = 0; i < ARRAY_LENGTH(simple_events); i++) {
        words_add(request, names, simple_events[i].name);
        if (with_aliases && simple_events[i].alias)
            words_add(request, names, simple_events[i].alias);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(caches); i++) {
        for (size_t operation = 0; operation < ARRAY_LENGTH(operations); operation++) {
            if (!(caches[i].operations & (1U << operation)))
                continue;
            words_add(request, names, cache_event_name(request, &caches[i], operation, false));
            words_add(request, names, cache_event_name(request, &caches[i], operation, true));
        }
    }
}

/* The architected events that the Arm driver maps the generic ones to. */
static const char *const arm_aliases[PERF_COUNT_HW_MAX] = {
    [PERF_COUNT_HW_CPU_CYCLES] = "cpu_cycles",
    [PERF_COUNT_HW_INSTRUCTIONS] = "inst_retired",
    [PERF_COUNT_HW_CACHE_REFERENCES] = "l1d_cache",
    [PERF_COUNT_HW_CACHE_MISSES] = "l1d_cache_refill",
    [PERF_COUNT_HW_BRANCH_MISSES] = "br_mis_pred",
    [PERF_COUNT_HW_BUS_CYCLES] = "bus_cycles",
    [PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stall_frontend",
    [PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stall_backend",
};

/* The Arm driver of Linux 6.1 takes no generic event that names a core type, but takes these. */
static int use_arm_aliases(struct request *request, const char *alias, struct event *event)
{
    for (struct encoding *encoding = event->encodings; encoding; encoding = encoding->next) {
        if (!alias || !encoding->cpus || !starts_with(encoding->pmu, "arm"))
            continue;
        struct perf_event_attr attr;
        int result = sysfs_encode_alias(request, encoding->pmu, alias, &attr);
        if (result < 0)
            return result;
        attr.type = (uint32_t)(encoding->attr.config >> PERF_PMU_TYPE_SHIFT);
        if (!result)
            encoding->attr = attr;
    }
    return 0;
}

int generic_resolve(struct request *request, const char *name, const struct words *cores,
                    struct event *event)
{
    struct words words = words_split(request, name, ":.");
    struct generic generic;
    size_t next = 1;
    if (!words.count || !(generic_find(request, words.items[0], &generic) ||
                          find_cache_by_constant(request, &words, &next, &generic)))
        return NOT_FOUND;
    if (cores && generic.type == PERF_TYPE_SOFTWARE)
        return NOT_FOUND;
    int result = modifiers_take_rest(request, &event->modifiers, &words, next);
    if (result)
        return result;
    event->resolved = event->role = generic.name;
    struct perf_event_attr attr = {.type = generic.type, .config = generic.config};
    if (generic.type == PERF_TYPE_SOFTWARE)
        return event_encode(request, event, &attr);
    struct words types = cores ? *cores : pmus_core_types(request);
    result = pmus_encode_on_cores(request, event, &types, &attr);
    if (result || generic.type != PERF_TYPE_HARDWARE)
        return result;
    return use_arm_aliases(request, arm_aliases[generic.config], event);
}

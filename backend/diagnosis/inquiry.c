#include "inquiry.h"

#define CACHE_EVENT(cache, operation, result)                                                      \
    (PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |                       \
     PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/*
 * What the kernel maps generic events to, as far as rules need it. The cache events are those of
 * Sandy Bridge to Broadwell, the only CPUs with rules about their event selects.
 */
static const struct {
    enum vendor vendor;
    uint32_t type;
    uint32_t generic;
    uint64_t config;
} generic_events[] = {
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 0x003c},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 0x00c0},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, 0x4f2e},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, 0x412e},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 0x00c4},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES, 0x013c},
    {VENDOR_INTEL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES, 0x0300},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(L1D, READ, ACCESS), 0x81d0},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(L1D, WRITE, ACCESS), 0x82d0},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(DTLB, READ, ACCESS), 0x81d0},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(DTLB, WRITE, ACCESS), 0x82d0},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(DTLB, READ, MISS), 0x0108},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(DTLB, WRITE, MISS), 0x0149},
    {VENDOR_INTEL, PERF_TYPE_HW_CACHE, CACHE_EVENT(ITLB, READ, MISS), 0x0185},
    {VENDOR_AMD, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 0x0076},
    {VENDOR_ARM, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 0x0011},
    {VENDOR_ARM, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, 0x0023},
};

static bool is_generic(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

static const struct core_pmu *core_of_type(const struct host_facts *facts, uint64_t type)
{
    for (size_t i = 0; i < facts->core_count; i++)
        if (facts->cores[i].type == (long)type)
            return &facts->cores[i];
    return NULL;
}

enum pmu_kind pmu_kind_of(const struct host_facts *facts, const struct perf_event_attr *attr)
{
    switch (attr->type) {
    case PERF_TYPE_SOFTWARE:
        return PMU_SOFTWARE;
    case PERF_TYPE_TRACEPOINT:
        return PMU_TRACEPOINT;
    case PERF_TYPE_BREAKPOINT:
        return PMU_BREAKPOINT;
    case PERF_TYPE_HARDWARE:
    case PERF_TYPE_HW_CACHE:
    case PERF_TYPE_RAW:
        return PMU_CORE;
    default:
        return core_of_type(facts, attr->type) ? PMU_CORE : PMU_OTHER;
    }
}

/* A type of 0 is that of a generic event which names no PMU, and goes where raw ones do. */
static const char *core_name(const struct host_facts *facts, uint64_t type)
{
    const struct core_pmu *core = core_of_type(facts, type ? type : PERF_TYPE_RAW);
    if (core)
        return core->name;
    return facts->core_count ? facts->cores[0].name : "cpu";
}

static uint64_t native_config(enum vendor vendor, const struct perf_event_attr *attr)
{
    if (!is_generic(attr))
        return attr->config;
    for (size_t i = 0; i < ARRAY_LENGTH(generic_events); i++)
        if (generic_events[i].vendor == vendor && generic_events[i].type == attr->type &&
            generic_events[i].generic == (uint32_t)attr->config)
            return generic_events[i].config;
    return UNKNOWN_CONFIG;
}

struct inquiry inquiry_of_host(const struct attempt *attempt, const struct findings *findings)
{
    const struct host_facts *facts = host_facts(attempt->host);
    return (struct inquiry){
        .attempt = attempt,
        .host = attempt->host,
        .facts = facts,
        .findings = findings,
        .core = core_name(facts, 0),
    };
}

struct inquiry inquiry_of_event(const struct inquiry *inquiry, size_t variant, size_t member)
{
    const struct perf_event_attr *attr = &inquiry->attempt->spec->variants[variant].attrs[member];
    struct inquiry event = inquiry_of_host(inquiry->attempt, inquiry->findings);
    event.variant = variant;
    event.member = member;
    event.attr = attr;
    event.pmu = pmu_kind_of(event.facts, attr);
    event.core = core_name(event.facts, is_generic(attr) ? attr->config >> 32 : attr->type);
    event.config = native_config(event.facts->cpu.vendor, attr);
    return event;
}

bool inquiry_pmu_is(const struct inquiry *inquiry, const char *name)
{
    return inquiry->pmu == PMU_OTHER &&
           host_number(inquiry->host, HOST_PMUS "/%s/type", name) == (long)inquiry->attr->type;
}

bool inquiry_core_has_alias(const struct inquiry *inquiry, const char *alias)
{
    return host_has(inquiry->host, HOST_PMUS "/%s/events/%s", inquiry->core, alias);
}

long inquiry_max_precise(const struct inquiry *inquiry)
{
    return host_number(inquiry->host, HOST_PMUS "/%s/caps/max_precise", inquiry->core);
}

bool inquiry_find_log(const struct inquiry *inquiry, const char *words, struct text *line)
{
    const struct prober *prober = inquiry->attempt->prober;
    SCOPED_TEXT log = {0};
    if (prober ? !prober->user->root : host_is_live(inquiry->host))
        return false;
    if (host_kernel_log(inquiry->host, &log))
        return false;
    const char *start = strstr(text_string(&log), words);
    if (!start)
        return false;
    while (start > log.data && start[-1] != '\n')
        start--;
    text_clear(line);
    text_add_bytes(line, start, strcspn(start, "\n"));
    return !line->error;
}

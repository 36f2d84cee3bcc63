#include "memory_access.h"

#include "files.h"
#include "hash.h"
#include "host_facts.h"
#include "pmus.h"
#include "sysfs.h"

#include <errno.h>

#define AUXILIARY_ALIAS "mem-loads-aux"

enum {
    CODE_BITS = 0xffff,
    LOAD_LATENCY_CODE = 0x01cd,
    AUXILIARY_CODE = 0x8203
};

static const char *core_pmu(const struct encoding *encoding)
{
    return encoding->pmu ? encoding->pmu : "cpu";
}

static bool has_code(const struct encoding *encoding, uint64_t code)
{
    return (encoding->attr.config & CODE_BITS) == code;
}

/* A name may give the code and its threshold as whole words. */
static bool is_load_latency(const struct request *request, const struct encoding *encoding)
{
    return host_facts(request->host)->cpu.vendor == VENDOR_INTEL &&
           has_code(encoding, LOAD_LATENCY_CODE) && encoding->attr.config1;
}

void memory_access_prepare(struct request *request, const struct event *event,
                           struct encoding *encoding)
{
    struct perf_event_attr *attr = &encoding->attr;
    if (event->source != SOURCE_CORE ||
        !(event->memory_access || is_load_latency(request, encoding)))
        return;
    attr->sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
    if (event->modifiers.given[MODIFIER_PRECISE])
        return;
    /* A maximum of 0 is left for the kernel to refuse: without PEBS there would be no samples. */
    const char *maximum = NULL;
    files_read(request, pmus_path(request, core_pmu(encoding), "caps/max_precise"), &maximum);
    attr->precise_ip = strcmp(maximum, "1") == 0 ? 1 : 2;
}

/* The first event that samples load latency with no auxiliary event before it. */
static const struct event *find_unled(const struct event *events)
{
    for (const struct event *event = events; event; event = event->next) {
        if (event->source != SOURCE_CORE)
            continue;
        if (has_code(event->encodings, AUXILIARY_CODE))
            return NULL;
        if (has_code(event->encodings, LOAD_LATENCY_CODE) &&
            (event->encodings->attr.sample_type & PERF_SAMPLE_DATA_SRC))
            return event;
    }
    return NULL;
}

/* Returns 0, -errno, or NOT_FOUND after adding a placeholder for a core type that needs none. */
static int encode_leader(struct request *request, struct event *leader, const struct encoding *led)
{
    struct encoding *encoding = event_add_encoding(request, leader);
    if (!encoding)
        return -ENOMEM;
    struct perf_event_attr *attr = &encoding->attr;
    int result = sysfs_encode_alias(request, core_pmu(led), AUXILIARY_ALIAS, attr);
    attr->type = result ? PERF_TYPE_SOFTWARE : led->attr.type;
    if (result)
        attr->config = PERF_COUNT_SW_DUMMY;
    attr->size = sizeof *attr;
    attr->exclude_user = led->attr.exclude_user;
    attr->exclude_kernel = led->attr.exclude_kernel;
    attr->exclude_hv = led->attr.exclude_hv;
    attr->exclude_guest = led->attr.exclude_guest;
    attr->exclude_host = led->attr.exclude_host;
    encoding->pmu = led->pmu;
    encoding->cpus = led->cpus;
    return result;
}

int memory_access_add_leader(struct request *request, struct event **events)
{
    const struct event *led = find_unled(*events);
    if (!led)
        return 0;
    struct event *leader = request_alloc(request, sizeof *leader);
    if (!leader)
        return -ENOMEM;
    *leader = (struct event){.name = AUXILIARY_ALIAS,
                             .resolved = AUXILIARY_ALIAS,
                             .source = SOURCE_CORE,
                             .hidden = true,
                             .modifiers = led->modifiers};
    bool needed = false;
    for (const struct encoding *encoding = led->encodings; encoding; encoding = encoding->next) {
        int result = encode_leader(request, leader, encoding);
        if (result < 0)
            return result;
        needed |= result == 0;
    }
    if (needed)
        DL_PREPEND(*events, leader);
    return 0;
}

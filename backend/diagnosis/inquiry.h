/* One event of an attempt on one PMU, and the questions that rules ask about it. */
#pragma once

#include "diagnosis.h"
#include "draft.h"
#include "host_facts.h"

enum pmu_kind {
    PMU_ANY, /* in a rule only */
    PMU_CORE,
    PMU_SOFTWARE,
    PMU_TRACEPOINT,
    PMU_BREAKPOINT,
    PMU_OTHER
};

/* Of a generic event whose encoding the kernel alone knows. */
#define UNKNOWN_CONFIG UINT64_MAX

struct inquiry {
    const struct attempt *attempt;
    const struct host *host;
    const struct host_facts *facts;
    const struct findings *findings; /* so far */
    const struct failure *failure;   /* NULL unless this very event was refused */
    size_t variant;
    size_t member;
    const struct perf_event_attr *attr; /* NULL if the question is about the host alone */
    enum pmu_kind pmu;
    const char *core; /* the sysfs name of the core PMU that takes the event */
    uint64_t config;  /* with generic events mapped to the CPU's own encoding */
};

enum pmu_kind pmu_kind_of(const struct host_facts *facts, const struct perf_event_attr *attr);

struct inquiry inquiry_of_host(const struct attempt *attempt, const struct findings *findings);
/* The same inquiry, turned to one member of one variant. */
struct inquiry inquiry_of_event(const struct inquiry *inquiry, size_t variant, size_t member);

static inline bool is_x86(const struct inquiry *inquiry)
{
    return inquiry->facts->cpu.vendor == VENDOR_INTEL || inquiry->facts->cpu.vendor == VENDOR_AMD;
}

static inline unsigned inquiry_code(const struct inquiry *inquiry)
{
    return inquiry->config & 0xffff;
}

/* The period, or 0 if the event counts or samples at a frequency. */
static inline uint64_t inquiry_period(const struct inquiry *inquiry)
{
    return inquiry->attr->freq ? 0 : inquiry->attr->sample_period;
}

bool inquiry_pmu_is(const struct inquiry *inquiry, const char *name);
bool inquiry_core_has_alias(const struct inquiry *inquiry, const char *alias);
/* The highest precise level of the core PMU, or HOST_UNKNOWN. */
long inquiry_max_precise(const struct inquiry *inquiry);
/* Finds a line of the kernel log, if whoever asks may read it. */
bool inquiry_find_log(const struct inquiry *inquiry, const char *words, struct text *line);
/* Quotes such a line. Returns whether there is one. */
bool inquiry_quote_log(const struct inquiry *inquiry, const char *words, struct draft *draft);
/* Quotes and returns a number of proc/sys/kernel. */
long quote_sysctl(const struct host *host, const char *name, struct draft *draft);

/* "GenuineIntel family 6 model 58 stepping 9". */
void describe_cpu(const struct cpu_facts *cpu, struct text *out);
/* The names of the host's PMUs, with numbered units of one kind as "uncore_imc_* (8)". */
void describe_pmus(const struct host *host, struct text *out);
void quote_code(const struct inquiry *inquiry, struct draft *draft);
/* Quotes the CPU and the kernel's release. */
void quote_machine(const struct host_facts *facts, struct draft *draft);

/* What a diagnosis knows of a machine. A number that it does not give is HOST_UNKNOWN. */
#pragma once

#include "host.h"

enum vendor {
    VENDOR_OTHER,
    VENDOR_INTEL,
    VENDOR_AMD,
    VENDOR_ARM /* any implementer of the architecture */
};

enum cpu_flag {
    CPU_HYPERVISOR = 1 << 0,
    CPU_PEBS = 1 << 1,
    CPU_TSX = 1 << 2,
    CPU_IBS = 1 << 3
};

#define LINUX_RELEASE(major, minor) ((major)*1000L + (minor))

enum {
    FACT_SIZE = 96,
    CORE_PMU_LIMIT = 8
};

/* The first processor of proc/cpuinfo. */
struct cpu_facts {
    enum vendor vendor;
    char vendor_id[FACT_SIZE];
    char name[FACT_SIZE];
    long family;   /* on Arm, the implementer */
    long model;    /* on Arm, the part */
    long stepping; /* on Arm, 0xVR for rVpR */
    long microcode;
    long smt; /* 1 if a package has more threads than cores */
    unsigned flags;
};

struct core_pmu {
    char name[FACT_SIZE];
    long type;
};

/* Read once, when the host is opened, so they are at hand with no descriptor to spare. */
struct host_facts {
    struct cpu_facts cpu;
    char release[FACT_SIZE];
    long kernel; /* as LINUX_RELEASE gives it */
    bool pmus_known;
    size_t core_count;
    struct core_pmu cores[CORE_PMU_LIMIT];
};

const struct host_facts *host_facts(const struct host *host);

static inline bool lacks_core_pmu(const struct host_facts *facts)
{
    return facts->pmus_known && !facts->core_count;
}

/* Core PMUs are named cpu, cpu_core or armv8_pmuv3, say. */
bool is_core_pmu_name(const char *name);

/* These can change while the machine runs, and are read each time. */
long host_microcode(const struct host *host);
long host_smt(const struct host *host);

/*
 * Replaces `value` with what follows the colon in the first `key: value` line of a file in the
 * form of proc/cpuinfo or proc/PID/status. Returns whether there is one.
 */
bool host_field(const char *file, const char *key, struct text *value);

/* Replaces `out` with the kernel log's lines about PMUs. Returns 0 or -errno. */
int host_kernel_log(const struct host *host, struct text *out);

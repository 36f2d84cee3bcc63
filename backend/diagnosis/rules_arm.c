/* Limits and faults of Arm CPUs. A rule's family is the implementer, and its models are parts. */
#include "rules.h"

#include <errno.h>

#define ARM_CORE .vendor = VENDOR_ARM, .pmu = PMU_CORE

enum {
    IMPLEMENTER_ARM = 0x41,
    IMPLEMENTER_APPLE = 0x61,
    IMPLEMENTER_AMPERE = 0xc0
};

enum {
    CHAIN = 0x1e,
    STALL_FRONTEND = 0x23,
    STALL = 0x3c,
    STALL_SLOT_FRONTEND = 0x3e,
    STALL_SLOT = 0x3f,
    L1D_CACHE_INVAL = 0x48
};

static bool is_before_r0p3(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return inquiry->facts->cpu.stepping != HOST_UNKNOWN && inquiry->facts->cpu.stepping < 0x03;
}

static bool counts_guests_on_apple(const struct inquiry *inquiry, struct verdict *verdict)
{
    draft_quote(&verdict->draft, "%s; guests are counted", inquiry->core);
    return !inquiry->attr->exclude_guest && strncmp(inquiry->core, "apple_", 6) == 0;
}

const struct rule arm_rules[] = {
    {
        .cause = "arm-chain",
        ARM_CORE,
        .codes = LIST(CODE(CHAIN)),
        .error = EINVAL,
        .first_kernel = LINUX_RELEASE(6, 12),
        .why = "CHAIN only extends a neighbouring counter, and counts nothing by itself.",
        .fix = "Count the event that you want to extend; the kernel keeps 64 bits for it anyway.",
        .source = "__armv8_pmuv3_map_event in drivers/perf/arm_pmuv3.c",
    },
    {
        .cause = "arm-chain",
        ARM_CORE,
        .codes = LIST(CODE(CHAIN)),
        .why = "CHAIN only extends a neighbouring counter. Older kernels open it, but never give "
               "it a counter.",
        .fix = "Count the event that you want to extend; the kernel keeps 64 bits for it anyway.",
        .source = "armv8pmu_filter_match in arch/arm64/kernel/perf_event.c",
    },
    {
        .cause = "arm-n2-stalls",
        ARM_CORE,
        .family = IMPLEMENTER_ARM,
        .models = LIST(0xd49),
        .codes = LIST(CODE(STALL_SLOT), CODE(STALL_SLOT_FRONTEND)),
        .on_host = is_before_r0p3,
        .why = "On Neoverse N2 before r0p3, STALL_SLOT and STALL_SLOT_FRONTEND count one too many "
               "in every cycle.",
        .fix = "Group the event with cycles, and subtract them.",
        .source = "perf's metrics in pmu-events/arch/arm64/arm/neoverse-n2-v2",
    },
    {
        .cause = "ampere-listed-erratum",
        ARM_CORE,
        .family = IMPLEMENTER_AMPERE,
        .models = LIST(0xac3, 0xac4),
        .codes = LIST(CODE(STALL), CODE(STALL_FRONTEND), CODE(STALL_SLOT_FRONTEND),
                      CODE(L1D_CACHE_INVAL)),
        .why = "On AmpereOne, STALL, STALL_FRONTEND, STALL_SLOT_FRONTEND and L1D_CACHE_INVAL are "
               "marked as subject to errata.",
        .fix = "Do not rely on these counts. For stalls, use the formulas of perf's metrics.",
        .source = "Ampere errata AC03_CPU_29, AC03_CPU_41 and AC04_CPU_1; perf's "
                  "pmu-events/arch/arm64/ampere",
    },
    {
        .cause = "apple-guest-mode",
        ARM_CORE,
        .family = IMPLEMENTER_APPLE,
        .on_event = counts_guests_on_apple,
        .error = EOPNOTSUPP,
        .last_kernel = LINUX_RELEASE(6, 12),
        .remedy = {.drop = MODIFIER_GUEST},
        .why = "The driver for Apple's counters takes only events that leave out guests.",
        .fix = "Leave out :mg=1.",
        .source = "m1_pmu_set_event_filter in drivers/perf/apple_m1_cpu_pmu.c",
    },
    {0},
};

/* Limits and faults of AMD CPUs. There, precise events are handed to instruction-based sampling. */
#include "rules.h"

#include <errno.h>
#include <inttypes.h>

#define AMD_CORE .vendor = VENDOR_AMD, .pmu = PMU_CORE

enum {
    FAMILY_BULLDOZER = 21,
    FAMILY_ZEN = 23,
    FAMILY_ZEN_3 = 25,
    MSR_IRPERF = 6,
    IBS_PERIOD_STEP = 16
};

static bool goes_to_ibs(const struct inquiry *inquiry)
{
    return inquiry->pmu == PMU_CORE && inquiry->attr->precise_ip &&
           inquiry->facts->cpu.flags & CPU_IBS;
}

static bool ibs_takes_event(const struct inquiry *inquiry)
{
    return inquiry->config == 0x76 || inquiry->config == 0xc1;
}

static bool is_on_ibs_pmu(const struct inquiry *inquiry)
{
    return inquiry_pmu_is(inquiry, "ibs_op") || inquiry_pmu_is(inquiry, "ibs_fetch");
}

static bool uses_ibs(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (goes_to_ibs(inquiry))
        return inquiry->attr->precise_ip < 3 && ibs_takes_event(inquiry) &&
               is_precise(inquiry, verdict);
    return is_on_ibs_pmu(inquiry);
}

static bool uses_ibs_on_task(const struct inquiry *inquiry, struct verdict *verdict)
{
    long kernel = inquiry->facts->kernel;
    return target_kind_is_task(inquiry->attempt->kind) && kernel != HOST_UNKNOWN &&
           kernel < LINUX_RELEASE(6, 2) && uses_ibs(inquiry, verdict);
}

/* The period may also be given in the low bits of config. */
static bool counts_on_ibs_pmu(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return !inquiry->attr->sample_period && !inquiry_code(inquiry) && is_on_ibs_pmu(inquiry);
}

static bool mixes_ibs_with_counters(const struct inquiry *inquiry, struct verdict *verdict)
{
    bool ibs = false;
    bool counters = false;
    for (size_t i = 0; i <= inquiry->member; i++) {
        struct inquiry event = inquiry_of_event(inquiry, inquiry->variant, i);
        if (goes_to_ibs(&event) || is_on_ibs_pmu(&event))
            ibs = true;
        else
            counters |= event.pmu == PMU_CORE;
    }
    return ibs && counters && !findings_find(inquiry->findings, verdict->draft.cause);
}

static bool exceeds_ibs_precision(const struct inquiry *inquiry, struct verdict *verdict)
{
    return goes_to_ibs(inquiry) && inquiry->attr->precise_ip == 3 && is_precise(inquiry, verdict);
}

static bool is_not_for_ibs(const struct inquiry *inquiry, struct verdict *verdict)
{
    return goes_to_ibs(inquiry) && !ibs_takes_event(inquiry) && is_precise(inquiry, verdict);
}

static bool filters_ibs(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct perf_event_attr *attr = inquiry->attr;
    if (!(attr->exclude_user || attr->exclude_kernel || attr->exclude_hv || attr->exclude_host ||
          attr->exclude_guest) ||
        !uses_ibs(inquiry, verdict))
        return false;
    draft_quote(&verdict->draft, "excludes%s%s%s%s%s", attr->exclude_user ? " user" : "",
                attr->exclude_kernel ? " kernel" : "", attr->exclude_hv ? " hypervisor" : "",
                attr->exclude_host ? " host" : "", attr->exclude_guest ? " guest" : "");
    return true;
}

static bool has_uneven_ibs_period(const struct inquiry *inquiry, struct verdict *verdict)
{
    uint64_t period = inquiry_period(inquiry);
    if (period % IBS_PERIOD_STEP == 0 || !uses_ibs(inquiry, verdict))
        return false;
    draft_quote(&verdict->draft, "period %" PRIu64, period);
    return true;
}

static bool model_is_below(const struct inquiry *inquiry, long limit)
{
    return inquiry->facts->cpu.model != HOST_UNKNOWN && inquiry->facts->cpu.model < limit;
}

static bool is_first_zen_3_with_ibs(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return model_is_below(inquiry, 16) && inquiry->facts->cpu.flags & CPU_IBS;
}

static bool is_first_zen(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return model_is_below(inquiry, 48);
}

static bool is_irperf(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return inquiry->config == MSR_IRPERF && inquiry_pmu_is(inquiry, "msr");
}

static bool has_no_bulldozer_counter(const struct inquiry *inquiry, struct verdict *verdict)
{
    uint64_t config = inquiry->config;
    uint64_t select = (config & 0xff) | (config >> 24 & 0xf00);
    if (config == UNKNOWN_CONFIG)
        return false;
    draft_quote(&verdict->draft, "config 0x%" PRIx64, config);
    return (select & 0xe0) == 0xe0 ||
           (select == 0x031 && __builtin_popcountll(config & 0xff00) > 1);
}

const struct rule amd_rules[] = {
    {
        .cause = "precise-level",
        AMD_CORE,
        .on_event = exceeds_ibs_precision,
        .error = EOPNOTSUPP,
        .remedy = {.drop = MODIFIER_PRECISION, .add = ":pp"},
        .why = "AMD's instruction-based sampling has precise levels 1 and 2 only.",
        .fix = "Use precise level 2.",
        .source = "forward_event_to_ibs in arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "amd-ibs-event",
        AMD_CORE,
        .on_event = is_not_for_ibs,
        .error = ENOENT,
        .remedy = {.drop = MODIFIER_PRECISION},
        .why = "On AMD only cycles (r76) and retired micro-ops (rc1) can be sampled precisely.",
        .fix = "Sample cycles:pp, or leave out :p and :precise.",
        .source = "forward_event_to_ibs in arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "amd-ibs-filter",
        .vendor = VENDOR_AMD,
        .on_event = filters_ibs,
        .error = EINVAL,
        .last_kernel = LINUX_RELEASE(6, 12),
        .remedy = {.drop = MODIFIER_MODE | MODIFIER_GUEST},
        .why = "AMD's instruction-based sampling, which serves precise events, cannot leave out "
               "any mode, not even that of guests.",
        .fix = "Sample every mode, which takes root or kernel.perf_event_paranoid=1, or leave out "
               ":p and :precise.",
        .source = "PERF_PMU_CAP_NO_EXCLUDE in arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "needs-period",
        .vendor = VENDOR_AMD,
        .pmu = PMU_OTHER,
        .on_event = counts_on_ibs_pmu,
        .error = EINVAL,
        .remedy = {.add = ":freq=99"},
        .why = "AMD's instruction-based sampling cannot just count.",
        .fix = "Add :period=N or :freq=N.",
        .source = "perf_ibs_init in arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "amd-ibs-task",
        .vendor = VENDOR_AMD,
        .on_event = uses_ibs_on_task,
        .error = EINVAL,
        .remedy = {.drop = MODIFIER_PRECISION},
        .why = "Before Linux 6.2, AMD's instruction-based sampling, which serves precise events, "
               "cannot follow a process or thread.",
        .fix = "Make the event in system/ or cpu/N/, boot Linux 6.2 or later, or leave out :p and "
               ":precise.",
        .source = "task_ctx_nr in arch/x86/events/amd/ibs.c; perf-amd-ibs(1)",
    },
    {
        .cause = "mixed-group",
        .vendor = VENDOR_AMD,
        .on_event = mixes_ibs_with_counters,
        .error = EINVAL,
        .why = "On AMD, precise events are served by instruction-based sampling, a PMU of its own "
               "that cannot be in a group with the core's counters.",
        .fix = "Make the precise event a directory of its own.",
        .source = "perf_event_open in kernel/events/core.c",
    },
    {
        .cause = "amd-ibs-period",
        .vendor = VENDOR_AMD,
        .on_event = has_uneven_ibs_period,
        .why = "AMD's instruction-based sampling has periods in steps of 16, so the kernel rounds "
               "this one down, to no less than 16.",
        .fix = "Use a multiple of 16.",
        .source = "perf_ibs_init in arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "amd-1197",
        .vendor = VENDOR_AMD,
        .family = FAMILY_ZEN_3,
        .on_event = uses_ibs,
        .on_host = is_first_zen_3_with_ibs,
        .why = "Instruction-based sampling has two errata on this Zen 3. The kernel drops fetch "
               "samples whose address is 0, and blanks the data source of some loads.",
        .fix = "Nothing to do: the samples that remain are sound.",
        .source = "AMD errata 1197 and 1293; perf_ibs_fetch_init and perf_ibs_get_op_data2 in "
                  "arch/x86/events/amd/ibs.c",
    },
    {
        .cause = "amd-1054",
        .vendor = VENDOR_AMD,
        .family = FAMILY_ZEN,
        .pmu = PMU_OTHER,
        .on_event = is_irperf,
        .on_host = is_first_zen,
        .why = "The free-running instruction counter, msr::irperf, is inaccurate on this CPU, so "
               "the kernel does not start it.",
        .fix = "Count instructions (event 0xc0) instead.",
        .source = "AMD erratum 1054; init_amd in arch/x86/kernel/cpu/amd.c",
    },
    {
        .cause = "amd-bulldozer",
        AMD_CORE,
        .family = FAMILY_BULLDOZER,
        .on_event = has_no_bulldozer_counter,
        .error = EINVAL,
        .why = "No core counter of family 21 takes a northbridge event (0xe0 to 0xff), nor event "
               "0x031 with more than one unit mask.",
        .fix = "Count a northbridge event as amd_nb::event=CODE on the system target; give event "
               "0x031 one mask at a time.",
        .source = "amd_get_event_constraints_f15h in arch/x86/events/amd/core.c",
    },
    {0},
};

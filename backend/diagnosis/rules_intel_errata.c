/* Faults of Intel CPUs, and what the kernel does about them. */
#include "intel_models.h"
#include "rules.h"

#include <errno.h>
#include <inttypes.h>

#define MEMORY_EVENTS LIST(SELECT(0xd0), SELECT(0xd1), SELECT(0xd2), SELECT(0xd3))
#define HT_WORKAROUND_LOG "BJ122, BV98, HSD29"
#define HT_WORKAROUND_RELEASE LINUX_RELEASE(4, 1)

/* The ban left the table of precise events alone. */
static bool is_not_precise(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return !inquiry->attr->precise_ip;
}

/* A vendor's older kernel may have the workaround too, and then its log says so. */
static bool has_ht_workaround(const struct inquiry *inquiry)
{
    SCOPED_TEXT line = {0};
    return inquiry->facts->kernel >= HT_WORKAROUND_RELEASE ||
           inquiry_find_log(inquiry, HT_WORKAROUND_LOG, &line);
}

static bool bans_memory_events(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return inquiry->facts->kernel >= LINUX_RELEASE(3, 9) && !has_ht_workaround(inquiry);
}

static bool leaks_to_sibling(const struct inquiry *inquiry, struct verdict *verdict)
{
    struct draft *draft = &verdict->draft;
    if (host_smt(inquiry->host) != 1)
        return false;
    draft_quote(draft, "SMT is on");
    if (has_ht_workaround(inquiry)) {
        draft->why = "With SMT on, events 0xd0 to 0xd3 would leak counts to the sibling thread. "
                     "The kernel prevents that by leaving each thread half the counters while one "
                     "is in use, so expect multiplexing; a large group may never run.";
        draft->fix = "The counts are right. Keep groups to two general events, or turn SMT off.";
    }
    return true;
}

static long pebs_microcode_needed(const struct cpu_facts *cpu)
{
    static const struct {
        long model;
        long stepping;
        long microcode;
    } fixed[] = {{42, 7, 0x28}, {45, 6, 0x618}, {45, 7, 0x70c}};
    for (size_t i = 0; i < ARRAY_LENGTH(fixed); i++)
        if (fixed[i].model == cpu->model && fixed[i].stepping == cpu->stepping)
            return fixed[i].microcode;
    return HOST_UNKNOWN;
}

static bool pebs_awaits_microcode(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct host_facts *facts = inquiry->facts;
    struct draft *draft = &verdict->draft;
    long max_precise = inquiry_max_precise(inquiry);
    bool guest_without_pebs = (facts->cpu.flags & (CPU_HYPERVISOR | CPU_PEBS)) == CPU_HYPERVISOR;
    bool before_the_check = facts->kernel != HOST_UNKNOWN && facts->kernel < LINUX_RELEASE(3, 6);
    if (max_precise > 0 || guest_without_pebs || before_the_check)
        return false;

    long found = host_microcode(inquiry->host);
    long needed = pebs_microcode_needed(&facts->cpu);
    if (found != HOST_UNKNOWN)
        draft_quote(draft, "microcode is 0x%lx", found);
    if (needed != HOST_UNKNOWN)
        draft_quote(draft, "PEBS needs 0x%lx", needed);
    draft_quote_number(draft, "caps/max_precise", max_precise);
    bool logged = inquiry_quote_log(inquiry, "please upgrade microcode", draft);

    if (needed != HOST_UNKNOWN) {
        draft_advise(draft,
                     "Install the intel-microcode package (microcode_ctl on Fedora and RHEL) and "
                     "reboot, to get revision 0x%lx or later.",
                     needed);
        return found == HOST_UNKNOWN ? logged : found < needed;
    }
    if (facts->cpu.stepping == HOST_UNKNOWN) {
        draft_advise(draft, "Install the intel-microcode package and reboot.");
        return logged;
    }
    draft_advise(draft, "The kernel knows of no microcode that mends this stepping: take precise "
                        "samples on another machine.");
    return logged || max_precise == 0;
}

/* Without PEBS the load-latency event opens and never gives a sample, so that is no remedy. */
static bool needs_pebs(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (inquiry_code(inquiry) != LOAD_LATENCY)
        verdict->remedy.drop = MODIFIER_PRECISION;
    return is_precise(inquiry, verdict);
}

static bool needs_lbr(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->precise_ip > 1 && is_precise(inquiry, verdict);
}

static bool is_early_stepping(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return inquiry->facts->cpu.stepping != HOST_UNKNOWN && inquiry->facts->cpu.stepping < 10;
}

static bool is_generic_branch_misses(const struct inquiry *inquiry, struct verdict *verdict)
{
    (void)verdict;
    return inquiry->attr->type == PERF_TYPE_HARDWARE &&
           inquiry->attr->config == PERF_COUNT_HW_BRANCH_MISSES;
}

static bool remaps_branch_misses(const struct inquiry *inquiry, struct verdict *verdict)
{
    SCOPED_TEXT alias = {0};
    host_read(inquiry->host, &alias, HOST_PMUS "/%s/events/branch-misses", inquiry->core);
    draft_quote(&verdict->draft, "events/branch-misses is %s", text_string(&alias));
    return strcmp(text_string(&alias), "event=0x89,umask=0x7f") == 0;
}

static bool period_below_32(const struct inquiry *inquiry, struct verdict *verdict)
{
    return period_is_below(inquiry, 32, verdict);
}

static bool period_below_128(const struct inquiry *inquiry, struct verdict *verdict)
{
    return period_is_below(inquiry, 128, verdict);
}

static bool period_below_haswell_limit(const struct inquiry *inquiry, struct verdict *verdict)
{
    return period_is_below(inquiry, inquiry_code(inquiry) == 0x01c0 ? 128 : 32, verdict);
}

static bool period_is_rounded(const struct inquiry *inquiry, struct verdict *verdict)
{
    draft_quote(&verdict->draft, "period %" PRIu64, inquiry_period(inquiry));
    return inquiry_period(inquiry) % 64 != 0;
}

static bool shares_counter_with_tsx(const struct inquiry *inquiry, struct verdict *verdict)
{
    long allowed = host_number(inquiry->host, HOST_PMUS "/cpu/allow_tsx_force_abort");
    draft_quote_number(&verdict->draft, "allow_tsx_force_abort", allowed);
    return allowed != HOST_UNKNOWN;
}

const struct rule intel_errata_rules[] = {
    {
        .cause = "intel-bv98",
        INTEL_CORE,
        .models = LIST(IVY_BRIDGE),
        .codes = MEMORY_EVENTS,
        .on_event = is_not_precise,
        .on_host = bans_memory_events,
        .error = EINVAL,
        .why = "On Ivy Bridge, the memory events 0xd0 to 0xd3 corrupt the counters of the sibling "
               "hyperthread (erratum BV98). Linux 3.9 to 4.0 refuses them outright.",
        .fix = "Boot Linux 4.1 or later, which works around the erratum. Turning Hyper-Threading "
               "off does not lift the ban. Cache events with other codes do open, such as "
               "l1d:replacement and l2_lines_out:demand_clean.",
        .source =
            "Intel erratum BV98; Linux commits 741a698f420c (the ban) and e979121b1b (its end)",
    },
    {
        .cause = "intel-ht-leak",
        INTEL_CORE,
        .models = LIST(SANDY_BRIDGE, IVY_BRIDGE, HASWELL),
        .codes = MEMORY_EVENTS,
        .on_host = leaks_to_sibling,
        .why = "With SMT on, events 0xd0 to 0xd3 leak counts to the sibling thread: they read too "
               "low, and whatever the sibling counts reads too high. Linux prevents that from 4.1.",
        .fix =
            "Boot Linux 4.1 or later, or turn SMT off. Until then distrust both threads' counts.",
        .source =
            "Intel errata BJ122, BV98 and HSD29; intel_ht_bug in arch/x86/events/intel/core.c",
    },
    {
        .cause = "snb-pebs-microcode",
        INTEL_CORE,
        .models = LIST(SANDY_BRIDGE),
        .on_event = needs_pebs,
        .on_host = pebs_awaits_microcode,
        .error = EOPNOTSUPP,
        .why = "Precise sampling (PEBS), which load latency also needs, is faulty on Sandy Bridge "
               "with old microcode, so the kernel has turned it off.",
        .source = "pebs_ucodes in arch/x86/events/intel/core.c; Linux commit c93dc84cbe32",
    },
    {
        .cause = "intel-aj68",
        INTEL_CORE,
        .models = LIST(MEROM),
        .on_event = is_precise,
        .error = EOPNOTSUPP,
        .remedy = {.drop = MODIFIER_PRECISION},
        .why = "Precise sampling (PEBS) is faulty on this Core 2, so the kernel has turned it off.",
        .fix = "Leave out :p and :precise. No microcode mends this.",
        .source = "Intel errata AJ67, AJ68, AJ69 and AJ106; intel_clovertown_quirk in "
                  "arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-atom-lbr",
        INTEL_CORE,
        .models = LIST(BONNELL),
        .on_event = needs_lbr,
        .on_host = is_early_stepping,
        .error = EOPNOTSUPP,
        .remedy = {.drop = MODIFIER_PRECISION, .add = ":p"},
        .why = "Precise level 2 needs the last branch record, which the kernel turns off on Atom "
               "before stepping 10 because of an erratum.",
        .fix = "Use precise level 1.",
        .source = "intel_pmu_lbr_init_atom in arch/x86/events/intel/lbr.c",
    },
    {
        .cause = "intel-aaj80",
        INTEL_CORE,
        .models = LIST(NEHALEM),
        .on_event = is_generic_branch_misses,
        .on_host = remaps_branch_misses,
        .why = "Retired branch misses cannot be counted on this Nehalem. For branch-misses the "
               "kernel counts executed ones, which include speculation.",
        .fix = "Take the count as an upper bound.",
        .source = "Intel erratum AAJ80; intel_nehalem_quirk in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-nehalem-period",
        INTEL_CORE,
        .models = LIST(NEHALEM),
        .on_event = period_below_32,
        .error = EINVAL,
        .first_kernel = LINUX_RELEASE(6, 1),
        .why = "On Nehalem the kernel takes no sampling period below 32.",
        .fix = "Use a longer period.",
        .source = "nhm_limit_period in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-hsw11",
        INTEL_CORE,
        .models = LIST(HASWELL),
        .on_event = period_below_haswell_limit,
        .error = EINVAL,
        .first_kernel = LINUX_RELEASE(6, 12),
        .why = "Short sampling periods misbehave on Haswell, so the kernel takes none below 32, "
               "and none below 128 for event 0xc0 with umask 0x01.",
        .fix = "Use a longer period.",
        .source = "Intel erratum HSW11; hsw_limit_period in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-bdm11",
        INTEL_CORE,
        .models = LIST(BROADWELL),
        .codes = LIST(CODE(0x01c0)),
        .on_event = period_below_128,
        .error = EINVAL,
        .first_kernel = LINUX_RELEASE(6, 1),
        .why = "On Broadwell, event 0xc0 with umask 0x01 cannot sample at a period below 128.",
        .fix = "Use a multiple of 64 that is 128 or more.",
        .source = "Intel errata BDM11 and BDM55; bdw_limit_period in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-bdm55",
        INTEL_CORE,
        .models = LIST(BROADWELL),
        .codes = LIST(CODE(0x01c0)),
        .on_event = period_is_rounded,
        .why = "On Broadwell the kernel rounds each period of event 0xc0 with umask 0x01 to a "
               "multiple of 64. The mean period stays as asked.",
        .fix = "For evenly spaced samples, use a multiple of 64.",
        .source = "Intel errata BDM11 and BDM55; bdw_limit_period in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-tsx-force-abort",
        INTEL_CORE,
        .models = LIST(SKYLAKE),
        .on_host = shares_counter_with_tsx,
        .why = "TSX and the fourth counter cannot work together on this CPU. With "
               "allow_tsx_force_abort at 1, using that counter aborts every transaction; at 0 the "
               "counter is withheld.",
        .fix = "If the target uses TSX, write 0 to /" HOST_PMUS "/cpu/allow_tsx_force_abort, and "
               "keep groups to three general events.",
        .source = "tfa_get_event_constraints in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-listed-erratum",
        INTEL_CORE,
        .models =
            LIST(HASWELL, BROADWELL, SKYLAKE, ALDER_LAKE, METEOR_LAKE, SIERRA_FOREST, ARROW_LAKE_H),
        .on_event = intel_lists_errata,
        .why = "Intel's event list for this CPU marks some events as subject to errata. It does "
               "not say how far off their counts are, nor in which direction.",
        .fix = "Before relying on a marked event's count, look up its errata in the CPU's "
               "specification update.",
        .source = "the Errata field of Intel's perfmon event lists",
    },
    {0},
};

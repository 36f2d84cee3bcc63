/* What the drivers of all CPUs refuse alike. A vendor's rule that says more comes first. */
#include "intel_models.h"
#include "rules.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static bool is_x86_pebs(const struct inquiry *inquiry)
{
    const struct cpu_facts *cpu = &inquiry->facts->cpu;
    return cpu->vendor == VENDOR_INTEL || (cpu->vendor == VENDOR_AMD && !(cpu->flags & CPU_IBS));
}

static bool erratum_limits_precision(const struct findings *findings)
{
    return findings_find(findings, "snb-pebs-microcode") || findings_find(findings, "intel-aj68") ||
           findings_find(findings, "intel-atom-lbr");
}

static bool exceeds_max_precise(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct cpu_facts *cpu = &inquiry->facts->cpu;
    if (!is_x86_pebs(inquiry) || lacks_core_pmu(inquiry->facts) || !is_precise(inquiry, verdict) ||
        erratum_limits_precision(inquiry->findings))
        return false;
    long most = inquiry_max_precise(inquiry);
    draft_quote_number(&verdict->draft, "caps/max_precise", most);
    if (most == HOST_UNKNOWN && cpu->family == 6 && list_has(LIST(SANDY_BRIDGE), cpu->model)) {
        draft_quote(&verdict->draft, "Sandy Bridge has levels 1 and 2");
        most = 2;
    }
    if (most < 0 || most >= inquiry->attr->precise_ip)
        return false;
    if (most == 0 && cpu->flags & CPU_HYPERVISOR) {
        draft_quote(&verdict->draft, "the CPU has the hypervisor flag");
        draft_advise(&verdict->draft, "Few hypervisors give their guests precise sampling.");
    }
    if (most > 0) {
        (void)snprintf(verdict->remedy.add, sizeof verdict->remedy.add, ":%.*s", (int)most, "pp");
    } else if (cpu->vendor == VENDOR_INTEL && inquiry_code(inquiry) == LOAD_LATENCY) {
        verdict->draft.fix = "Load latency gives no samples without it: use another machine.";
        verdict->remedy.drop = 0;
    }
    return true;
}

static bool is_precise_without_period(const struct inquiry *inquiry, struct verdict *verdict)
{
    return is_x86(inquiry) && !lacks_core_pmu(inquiry->facts) && !inquiry->attr->sample_period &&
           is_precise(inquiry, verdict);
}

/* x86 lists in sysfs just those generic events that it maps. */
static bool generic_alias_is_missing(const struct inquiry *inquiry, struct verdict *verdict)
{
    static const char *const aliases[] = {
        [PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
        [PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend",
        [PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend",
        [PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
    };
    uint32_t id = (uint32_t)inquiry->attr->config;
    if (inquiry->attr->type != PERF_TYPE_HARDWARE || id >= ARRAY_LENGTH(aliases) || !aliases[id] ||
        !inquiry_core_has_alias(inquiry, "branch-instructions") ||
        inquiry_core_has_alias(inquiry, aliases[id]))
        return false;
    quote_machine(inquiry->facts, &verdict->draft);
    draft_quote(&verdict->draft, "/" HOST_PMUS "/%s/events has no %s", inquiry->core, aliases[id]);
    return true;
}

static bool is_generic_on_working_pmu(const struct inquiry *inquiry, struct verdict *verdict)
{
    uint32_t type = inquiry->attr->type;
    int seen = inquiry->failure->error;
    const struct spec *spec = inquiry->attempt->spec;
    /* x86 answers EINVAL for a cache event that makes no sense, such as a store to the L1I. */
    if (type == PERF_TYPE_HW_CACHE && seen == EINVAL && !inquiry->attr->sample_period &&
        (!spec->group || experiment_try_name(inquiry->attempt,
                                             spec->members[inquiry->member].name) == TRIAL_REFUSED))
        verdict->error = EINVAL;
    if ((type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE) || seen != verdict->error)
        return false;
    quote_machine(inquiry->facts, &verdict->draft);
    enum trial cycles = experiment_try_name(inquiry->attempt, "cycles");
    if (cycles == TRIAL_OPENED) {
        draft_quote(&verdict->draft, "cycles opens");
        verdict->draft.certainty = CERTAINTY_CONFIRMED;
    }
    return cycles == TRIAL_OPENED || (cycles == TRIAL_NOT_RUN && inquiry->facts->core_count &&
                                      (uint32_t)inquiry->attr->config != PERF_COUNT_HW_CPU_CYCLES);
}

static bool quote_encoding(const struct inquiry *inquiry, struct verdict *verdict)
{
    draft_quote(&verdict->draft, "type %u config 0x%" PRIx64 " gave %s", inquiry->attr->type,
                (uint64_t)inquiry->attr->config, errno_name(inquiry->failure->error));
    return true;
}

/* The events before alignment-faults were always there. */
static bool is_late_software_event(const struct inquiry *inquiry, struct verdict *verdict)
{
    quote_machine(inquiry->facts, &verdict->draft);
    return inquiry->attr->config >= PERF_COUNT_SW_ALIGNMENT_FAULTS &&
           quote_encoding(inquiry, verdict);
}

static bool asks_for_stacks(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (!(inquiry->attr->sample_type & PERF_SAMPLE_CALLCHAIN))
        return false;
    quote_sysctl(inquiry->host, "perf_event_max_stack", &verdict->draft);
    return quote_encoding(inquiry, verdict);
}

static bool samples(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->sample_period && quote_encoding(inquiry, verdict);
}

static bool samples_tracepoint(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (inquiry->failure->error == EPERM)
        verdict->error = EPERM;
    return samples(inquiry, verdict);
}

static bool is_on_msr(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry_pmu_is(inquiry, "msr") && quote_encoding(inquiry, verdict);
}

static bool is_level_3(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->precise_ip == 3 && is_precise(inquiry, verdict);
}

static bool is_level_2_or_3(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->precise_ip >= 2 && is_precise(inquiry, verdict);
}

#define TOO_PRECISE                                                                                \
    .cause = "precise-level", .pmu = PMU_CORE,                                                     \
    .why = "The PMU cannot sample this event as precisely as the name asks.",                      \
    .fix = "Ask for a lower precise level.",                                                       \
    .source = "x86_pmu_hw_config and validate_event in arch/x86/events/core.c"

#define UNMAPPED_GENERIC                                                                           \
    .cause = "generic-unmapped", .pmu = PMU_CORE, .error = ENOENT,                                 \
    .why = "The kernel has no hardware event for this generic name on this CPU.",                  \
    .fix = "Choose one of the CPU's own events from the catalogue, events/ in the mount.",         \
    .source = "x86_setup_perfctr in arch/x86/events/core.c; armpmu_map_event in "                  \
              "drivers/perf/arm_pmu.c"

const struct rule driver_rules[] = {
    {TOO_PRECISE, .on_event = exceeds_max_precise, .error = EOPNOTSUPP, .conclusive = true,
     .remedy = {.drop = MODIFIER_PRECISION}},
    {
        .cause = "needs-period",
        .pmu = PMU_CORE,
        .on_event = is_precise_without_period,
        .error = EINVAL,
        .remedy = {.add = ":freq=99"},
        .why = "Precision is a property of samples, and x86 refuses it for an event that only "
               "counts.",
        .fix = "Add :period=N or :freq=N, or leave out :p and :precise.",
        .source = "x86_pmu_hw_config in arch/x86/events/core.c",
    },
    {UNMAPPED_GENERIC, .on_event = generic_alias_is_missing, .conclusive = true},
    {
        .cause = "pmu-busy",
        .on_event = quote_encoding,
        .error = EBUSY,
        .basis = BASIS_ERRNO,
        .why = "Something else has this PMU, or a part of it that the event needs, to itself.",
        .fix = "Stop other profilers and tracers (oprofile, VTune, perf with Intel PT or BTS), and "
               "try again.",
        .source = "exclusive_event_init in kernel/events/core.c; x86_reserve_hardware and "
                  "x86_add_exclusive in arch/x86/events/core.c",
    },
    {
        .cause = "stack-depth",
        .on_event = asks_for_stacks,
        .error = EOVERFLOW,
        .basis = BASIS_ERRNO,
        .remedy = {.drop = MODIFIER_STACK},
        .why = "The call chains asked for are deeper than the kernel allows.",
        .fix = "Raise kernel.perf_event_max_stack as root, or leave out :stack.",
        .source = "get_callchain_buffers in kernel/events/callchain.c",
    },
    {TOO_PRECISE, .on_event = is_level_3, .basis = BASIS_EXPERIMENT,
     .remedy = {.drop = MODIFIER_PRECISION, .add = ":pp"}},
    {TOO_PRECISE, .on_event = is_level_2_or_3, .basis = BASIS_EXPERIMENT,
     .remedy = {.drop = MODIFIER_PRECISION, .add = ":p"}},
    {TOO_PRECISE, .on_event = is_precise, .basis = BASIS_EXPERIMENT,
     .remedy = {.drop = MODIFIER_PRECISION}},
    {
        .cause = "unsupported-modifier",
        .on_event = samples,
        .basis = BASIS_EXPERIMENT,
        .remedy = {.drop = MODIFIER_SAMPLING},
        .why = "The event can be counted here, but not sampled in this way. Its PMU may have no "
               "interrupt, or may not take this period.",
        .fix = "Try another period, or profile with cpu-clock:freq=99.",
        .source = "PERF_PMU_CAP_NO_INTERRUPT in kernel/events/core.c; the driver's event_init",
    },
    {UNMAPPED_GENERIC, .on_event = is_generic_on_working_pmu, .basis = BASIS_LAST},
    {
        .cause = "unsupported-modifier",
        .pmu = PMU_TRACEPOINT,
        .on_event = samples_tracepoint,
        .error = EINVAL,
        .basis = BASIS_LAST,
        .remedy = {.drop = MODIFIER_SAMPLING},
        .why = "A few tracepoints cannot be sampled, such as ftrace:function and those that taking "
               "a sample would itself set off.",
        .fix = "Leave out :period, :freq and :stack.",
        .source = "perf_trace_event_perm in kernel/trace/trace_event_perf.c",
    },
    {
        .cause = "unknown-event",
        .pmu = PMU_TRACEPOINT,
        .on_event = quote_encoding,
        .error = EINVAL,
        .basis = BASIS_LAST,
        .why = "The kernel has no tracepoint with this id that perf events can use. Its module or "
               "probe may have been removed.",
        .fix = "Name a tracepoint that /sys/kernel/tracing/available_events lists.",
        .source = "perf_trace_init in kernel/trace/trace_event_perf.c",
    },
    {
        .cause = "unknown-event",
        .pmu = PMU_OTHER,
        .on_event = is_on_msr,
        .error = EINVAL,
        .basis = BASIS_LAST,
        .why = "The msr PMU has no such counter on this CPU.",
        .fix = "Name one that /" HOST_PMUS "/msr/events lists.",
        .source = "msr_event_init in arch/x86/events/msr.c",
    },
    {
        .cause = "old-kernel",
        .pmu = PMU_SOFTWARE,
        .on_event = is_late_software_event,
        .error = ENOENT,
        .basis = BASIS_LAST,
        .why = "The kernel has no software event with this number. It is older than the event, if "
               "there is one.",
        .fix = "Boot a newer kernel.",
        .source = "perf_swevent_init in kernel/events/core.c",
    },
    {0},
};

/* What the kernel refuses before a CPU's own driver has its say. */
#include "rules.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static bool frequency_too_high(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (!inquiry->attr->freq)
        return false;
    uint64_t frequency = inquiry->attr->sample_freq;
    draft_quote(&verdict->draft, "freq=%" PRIu64, frequency);
    long limit = quote_sysctl(inquiry->host, "perf_event_max_sample_rate", &verdict->draft);
    if (limit <= 0 || frequency <= (uint64_t)limit)
        return false;
    draft_advise(
        &verdict->draft,
        "Sample less often, or run as root: sysctl kernel.perf_event_max_sample_rate=%" PRIu64 ".",
        frequency);
    (void)snprintf(verdict->remedy.add, sizeof verdict->remedy.add, ":freq=%ld", limit);
    return true;
}

static bool advise_without_pmu(const struct inquiry *inquiry, struct draft *draft)
{
    inquiry_quote_log(inquiry, "software events only", draft);
    if (inquiry->facts->cpu.flags & CPU_HYPERVISOR) {
        draft_quote(draft, "the CPU has the hypervisor flag");
        draft_advise(draft,
                     "Have the hypervisor expose a PMU (QEMU with KVM: -cpu host,pmu=on), or "
                     "use a cloud instance type that has one.");
    } else {
        draft_advise(draft, "In a virtual machine, have the hypervisor expose a PMU; on real "
                            "hardware, look at the firmware's settings and try a newer kernel.");
    }
    draft_advise(draft, "Software events need no PMU: task-clock for CPU time, cpu-clock:freq=99 "
                        "for a profile.");
    return true;
}

static bool has_no_core_pmu(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct host_facts *facts = inquiry->facts;
    struct draft *draft = &verdict->draft;
    if (!lacks_core_pmu(facts))
        return false;
    SCOPED_TEXT pmus = {0};
    describe_pmus(inquiry->host, &pmus);
    draft_quote(draft, "/" HOST_PMUS " has no core PMU%s%s", pmus.length ? ", only " : "",
                text_string(&pmus));
    return advise_without_pmu(inquiry, draft);
}

/* Where sysfs does not tell, as in a partial tree or a container without /sys. */
static bool seems_to_have_no_pmu(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct host_facts *facts = inquiry->facts;
    if (facts->pmus_known || facts->core_count)
        return false;
    enum trial cycles = experiment_try_name(inquiry->attempt, "cycles");
    if (cycles == TRIAL_OPENED || (cycles == TRIAL_NOT_RUN && !(facts->cpu.flags & CPU_HYPERVISOR)))
        return false;
    if (cycles == TRIAL_REFUSED)
        draft_quote(&verdict->draft, "even cycles is refused");
    return advise_without_pmu(inquiry, &verdict->draft);
}

static bool firmware_holds_counters(const struct inquiry *inquiry, struct verdict *verdict)
{
    /* With a core PMU the driver has loaded, and only the host's description mentions this. */
    return (!inquiry->attr || lacks_core_pmu(inquiry->facts)) &&
           inquiry_quote_log(inquiry, "BIOS has corrupted hw-PMU", &verdict->draft);
}

static bool samples(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (!inquiry->attr->sample_period)
        return false;
    draft_quote(&verdict->draft, "%s=%" PRIu64 " on PMU type %u",
                inquiry->attr->freq ? "freq" : "period", (uint64_t)inquiry->attr->sample_period,
                inquiry->attr->type);
    return true;
}

static bool pmu_only_counts(const struct inquiry *inquiry)
{
    return (inquiry->attempt->spec->uncore && is_x86(inquiry)) || inquiry_pmu_is(inquiry, "msr");
}

static bool samples_counting_pmu(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (!samples(inquiry, verdict) || !pmu_only_counts(inquiry))
        return false;
    if (inquiry->facts->cpu.vendor == VENDOR_AMD && !inquiry_pmu_is(inquiry, "msr") &&
        !inquiry_pmu_is(inquiry, "power"))
        verdict->error = EOPNOTSUPP;
    return true;
}

static bool filters_mode(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct perf_event_attr *attr = inquiry->attr;
    if (!inquiry->attempt->spec->members[inquiry->member].mode_given ||
        !(attr->exclude_user || attr->exclude_kernel))
        return false;
    draft_quote(&verdict->draft, "%s mode only on PMU type %u",
                attr->exclude_kernel ? "user" : "kernel", attr->type);
    return true;
}

static bool lacks_inherit_thread(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct host_facts *facts = inquiry->facts;
    if (!inquiry->attempt->spec->nofork || facts->kernel == HOST_UNKNOWN ||
        facts->kernel >= LINUX_RELEASE(5, 13))
        return false;
    draft_quote(&verdict->draft, "Linux %s", facts->release);
    return true;
}

#define NO_PMU                                                                                     \
    .cause = "no-pmu", .pmu = PMU_CORE, .error = ENOENT,                                           \
    .why = "The kernel has no driver for the CPU's counters, so no hardware event can open. "      \
           "That is usual in a virtual machine.",                                                  \
    .source = "perf_init_event in kernel/events/core.c"

#define CANNOT_SAMPLE                                                                              \
    .cause = "unsupported-modifier", .remedy = {.drop = MODIFIER_SAMPLING},                        \
    .why = "This PMU only counts: it raises no interrupt to take a sample with.",                  \
    .fix = "Leave out :period, :freq and :stack, and read count at intervals.",                    \
    .source = "the driver's event_init; PERF_PMU_CAP_NO_INTERRUPT in kernel/events/core.c"

const struct rule request_rules[] = {
    {
        .cause = "old-kernel",
        .on_event = lacks_inherit_thread,
        .error = EINVAL,
        .why = ":nofork needs the inherit_thread attribute, which came with Linux 5.13.",
        .fix = "Leave out :nofork, or boot Linux 5.13 or later.",
        .source = "perf_event_open(2)",
    },
    {
        .cause = "sample-rate",
        .on_event = frequency_too_high,
        .error = EINVAL,
        .conclusive = true,
        .remedy = {.drop = MODIFIER_RATE},
        .why = "The frequency is above the kernel's limit. The kernel lowers that limit by itself "
               "when sampling interrupts take too long.",
        .source = "perf_event_open in kernel/events/core.c",
    },
    {NO_PMU, .on_host = has_no_core_pmu, .conclusive = true},
    {NO_PMU, .on_event = seems_to_have_no_pmu, .basis = BASIS_LAST},
    {
        .cause = "firmware-counters",
        .pmu = PMU_CORE,
        .on_host = firmware_holds_counters,
        .error = ENOENT,
        .why = "The firmware was using performance counters at boot. It can disturb those, and if "
               "it holds them all the kernel loads no driver.",
        .fix = "In the firmware's setup, turn off processor power and utilisation monitoring.",
        .source = "check_hw_exists in arch/x86/events/core.c",
    },
    {CANNOT_SAMPLE, .pmu = PMU_OTHER, .on_event = samples_counting_pmu, .error = EINVAL},
    {
        .cause = "unsupported-modifier",
        .on_event = filters_mode,
        .basis = BASIS_EXPERIMENT,
        .remedy = {.drop = MODIFIER_MODE},
        .why = "This PMU cannot tell user mode from kernel mode.",
        .fix = "Leave out :u and :k.",
        .source = "PERF_PMU_CAP_NO_EXCLUDE in perf_try_init_event, kernel/events/core.c",
    },
    {CANNOT_SAMPLE, .pmu = PMU_OTHER, .on_event = samples, .basis = BASIS_EXPERIMENT},
    {0},
};

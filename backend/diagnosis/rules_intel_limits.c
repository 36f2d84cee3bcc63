/* What Intel's counters cannot do by design. */
#include "intel_models.h"
#include "rules.h"

#include <errno.h>
#include <inttypes.h>

#define IN_TX_BIT (1ULL << 32)
#define CHECKPOINTED_BIT (1ULL << 33)
/* Edge, any-thread, invert and counter mask. */
#define FILTER_BITS 0xffa40000ULL
#define SLOTS 0x0400
#define METRIC_CODES                                                                               \
    CODE(0x8000), CODE(0x8100), CODE(0x8200), CODE(0x8300), CODE(0x8400), CODE(0x8500),            \
        CODE(0x8600), CODE(0x8700)
#define COUNTER_0_CODES LIST(CODE(0x04a4), CODE(0x08a4))
#define PDIST_MODELS LIST(SAPPHIRE_RAPIDS, GRANITE_RAPIDS, ALDER_LAKE, METEOR_LAKE)

static bool is_on_atom(const struct inquiry *inquiry)
{
    return strcmp(inquiry->core, "cpu_atom") == 0;
}

static bool has_bits(const struct inquiry *inquiry, uint64_t bits, struct verdict *verdict)
{
    if (inquiry->config == UNKNOWN_CONFIG || !(inquiry->config & bits))
        return false;
    draft_quote(&verdict->draft, "config 0x%" PRIx64, inquiry->config);
    return true;
}

static bool misuses_tsx_filter(const struct inquiry *inquiry, struct verdict *verdict)
{
    uint64_t period = inquiry->attr->sample_period;
    if (!(inquiry->facts->cpu.flags & CPU_TSX) ||
        !has_bits(inquiry, IN_TX_BIT | CHECKPOINTED_BIT, verdict))
        return false;
    return is_precise(inquiry, verdict) || inquiry->config & ANY_THREAD_BIT ||
           (inquiry->config & CHECKPOINTED_BIT && period && period < 0x7fffffff);
}

static bool pdist_period_too_short(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->precise_ip == 3 && is_precise(inquiry, verdict) &&
           period_is_below(inquiry, 128, verdict);
}

/* Plain instructions go to a fixed counter, which is as precise. */
static bool needs_counter_0(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->precise_ip == 3 && inquiry_code(inquiry) != 0x00c0 &&
           !is_on_atom(inquiry) && is_precise(inquiry, verdict);
}

static bool counter_0_is_taken(const struct inquiry *inquiry, struct verdict *verdict)
{
    for (size_t i = 0; i < inquiry->member && !is_on_atom(inquiry); i++) {
        struct inquiry earlier = inquiry_of_event(inquiry, inquiry->variant, i);
        if (earlier.pmu == PMU_CORE && codes_match(COUNTER_0_CODES, earlier.config)) {
            draft_quote(&verdict->draft, "%s has that counter",
                        inquiry->attempt->spec->members[i].name);
            return true;
        }
    }
    return false;
}

static bool lacks_slots_leader(const struct inquiry *inquiry, struct verdict *verdict)
{
    /* Ice Lake has the first four metrics only, and takes the other codes as plain events. */
    const char *witness = inquiry_code(inquiry) < 0x8400 ? "slots" : "topdown-heavy-ops";
    struct inquiry leader = inquiry_of_event(inquiry, inquiry->variant, 0);
    if (!inquiry_core_has_alias(inquiry, witness))
        return false;
    if (leader.pmu != PMU_CORE || inquiry_code(&leader) != SLOTS)
        draft_quote(&verdict->draft, "slots does not lead it");
    else if (leader.attr->sample_period || inquiry->attr->sample_period)
        draft_quote(&verdict->draft, "it or its leader samples");
    else
        return false;
    return true;
}

static bool filters_slots(const struct inquiry *inquiry, struct verdict *verdict)
{
    return has_bits(inquiry, FILTER_BITS, verdict) && inquiry_core_has_alias(inquiry, "slots");
}

/* On Atom cores the code means something else. */
static bool is_load_latency_without_pebs(const struct inquiry *inquiry, struct verdict *verdict)
{
    SCOPED_TEXT alias = {0};
    if (inquiry->attr->precise_ip ||
        host_read(inquiry->host, &alias, HOST_PMUS "/%s/events/mem-loads", inquiry->core))
        return false;
    draft_quote(&verdict->draft, "precise level 0");
    return strstr(text_string(&alias), "event=0xcd");
}

static bool counts_any_thread(const struct inquiry *inquiry, struct verdict *verdict)
{
    return has_bits(inquiry, ANY_THREAD_BIT, verdict);
}

static bool any_thread_is_forbidden(const struct inquiry *inquiry, struct verdict *verdict)
{
    return counts_any_thread(inquiry, verdict) &&
           quote_sysctl(inquiry->host, "perf_event_paranoid", &verdict->draft) > 0;
}

static bool quote_config1(const struct inquiry *inquiry, struct verdict *verdict)
{
    draft_quote(&verdict->draft, "config1 0x%" PRIx64, (uint64_t)inquiry->attr->config1);
    if (inquiry->facts->cpu.flags & CPU_HYPERVISOR)
        draft_quote(&verdict->draft, "the CPU has the hypervisor flag");
    return true;
}

static bool latency_too_high(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->config1 > 0xffff && quote_config1(inquiry, verdict);
}

static bool uses_extra_register(const struct inquiry *inquiry, struct verdict *verdict)
{
    return inquiry->attr->config1 && quote_config1(inquiry, verdict);
}

const struct rule intel_limit_rules[] = {
    {
        .cause = "intel-tsx-filter",
        INTEL_CORE,
        .on_event = misuses_tsx_filter,
        .error = EOPNOTSUPP,
        .remedy = {.drop = MODIFIER_SAMPLING | MODIFIER_ANY_THREAD},
        .why = "The TSX filters intx and intxcp do not work with precise sampling or any-thread "
               "counting, and intxcp takes no period below 0x7fffffff.",
        .fix = "Count the event on one thread, without sampling.",
        .source = "hsw_hw_config in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-pdist",
        INTEL_CORE,
        .models = PDIST_MODELS,
        .on_event = pdist_period_too_short,
        .error = EINVAL,
        .why = "Precise level 3 takes no period below 128 on this CPU.",
        .fix = "Use a longer period, or precise level 2.",
        .source = "glc_limit_period in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-pdist",
        INTEL_CORE,
        .models = PDIST_MODELS,
        .codes = LIST(CODE(LOAD_LATENCY), SELECT(0xc0)),
        .on_event = needs_counter_0,
        .error = EINVAL,
        .remedy = {.drop = MODIFIER_PRECISION, .add = ":pp"},
        .why = "Precise level 3 works on counter 0 alone, which this event cannot use.",
        .fix = "Use precise level 2.",
        .source = "glc_get_event_constraints in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-counter-0",
        INTEL_CORE,
        .models = LIST(SAPPHIRE_RAPIDS, ALDER_LAKE),
        .codes = COUNTER_0_CODES,
        .on_event = counter_0_is_taken,
        .error = EINVAL,
        .conclusive = true,
        .why = "TOPDOWN:BAD_SPEC_SLOTS and TOPDOWN:BR_MISPREDICT_SLOTS can use counter 0 alone, so "
               "they cannot be in one group.",
        .fix =
            "Count them apart, or use the kernel's topdown-bad-spec and topdown-br-mispredict in "
            "a group that slots leads.",
        .source = "intel_spr_event_constraints in arch/x86/events/intel/core.c",
    },
    {
        .cause = "intel-pseudo-code",
        INTEL_CORE,
        .codes = LIST(CODE(0x0200)),
        .why =
            "Code 0x200 is Intel's name for the fixed counter of core cycles. Linux 6.1 and 6.12 "
            "do not know it and use a general counter, where it selects no event.",
        .fix = "Count cycles or cpu_clk_unhalted:thread_p, which are the same quantity.",
        .source = "intel_spr_event_constraints in arch/x86/events/intel/core.c",
    },
    {
        .cause = "topdown-filter",
        INTEL_CORE,
        .codes = LIST(CODE(SLOTS), METRIC_CODES),
        .on_event = filters_slots,
        .error = EINVAL,
        .why = "Slots and the top-down metrics come from a fixed counter, which takes no counter "
               "mask, inversion or edge detection.",
        .fix = "Put the filter on topdown:slots_p (r1a4), which uses a general counter.",
        .source = "intel_pmu_hw_config in arch/x86/events/intel/core.c",
    },
    {
        .cause = "topdown-needs-slots",
        INTEL_CORE,
        .codes = LIST(METRIC_CODES),
        .on_event = lacks_slots_leader,
        .error = EINVAL,
        .why = "A top-down metric is a share of the slots counter. It opens only in a group that "
               "slots leads, and neither may sample.",
        .fix = "Use @topdown, or start the group with r400+ and leave out :period and :freq.",
        .source = "intel_pmu_hw_config in arch/x86/events/intel/core.c",
    },
    {
        .cause = "load-latency-imprecise",
        INTEL_CORE,
        .codes = LIST(CODE(LOAD_LATENCY)),
        .on_event = is_load_latency_without_pebs,
        .why = "The load-latency event is made for precise sampling. Without that it opens, but "
               "gives no samples, and its count is not one of slow loads.",
        .fix = "Add :period=N, and leave out :precise=0.",
        .source = "intel_pmu_pebs_enable in arch/x86/events/intel/ds.c",
    },
    {
        .cause = "any-thread",
        INTEL_CORE,
        .models = LIST(CORE_2),
        .on_event = counts_any_thread,
        .error = EINVAL,
        .remedy = {.drop = MODIFIER_ANY_THREAD},
        .why = "Counting for both threads of a core needs version 3 of Intel's counters, which "
               "this CPU lacks.",
        .fix = "Leave out :t=1 or any=1.",
        .source = "intel_pmu_hw_config in arch/x86/events/intel/core.c",
    },
    {
        .cause = "any-thread",
        INTEL_CORE,
        .on_event = any_thread_is_forbidden,
        .error = EACCES,
        .basis = BASIS_ERRNO,
        .remedy = {.drop = MODIFIER_ANY_THREAD},
        .why = "Counting for both threads of a core shows others' work, so it takes the right to "
               "count a whole CPU.",
        .fix = "Leave out :t=1 or any=1, or run as root: sysctl kernel.perf_event_paranoid=0.",
        .source = "intel_pmu_hw_config in arch/x86/events/intel/core.c",
    },
    {
        .cause = "extra-register",
        INTEL_CORE,
        .codes = LIST(CODE(LOAD_LATENCY)),
        .on_event = latency_too_high,
        .error = EINVAL,
        .why = "The load-latency threshold has 16 bits.",
        .fix = "Use an ldlat of 65535 or less.",
        .source = "x86_pmu_extra_regs in arch/x86/events/core.c",
    },
    {
        .cause = "extra-register",
        INTEL_CORE,
        .on_event = quote_config1,
        .error = ENXIO,
        .basis = BASIS_ERRNO,
        .why = "The event needs a further register (offcore response, load latency or front end) "
               "that the kernel cannot reach. Hypervisors often hide these.",
        .fix = "Count this event outside the virtual machine.",
        .source = "x86_pmu_extra_regs in arch/x86/events/core.c",
    },
    {
        .cause = "extra-register",
        INTEL_CORE,
        .codes = LIST(CODE(0x01b7), CODE(0x02b7), CODE(0x01bb), CODE(0x012a), CODE(0x012b),
                      CODE(0x01c6), CODE(0x03c6), CODE(0x40ad), CODE(0x04c2)),
        .on_event = uses_extra_register,
        .error = EINVAL,
        .basis = BASIS_LAST,
        .why = "The kernel refuses a value for the event's further register (offcore response or "
               "front end) that has bits this model does not define.",
        .fix = "Choose request and response masks that the catalogue lists for this CPU.",
        .source = "x86_pmu_extra_regs in arch/x86/events/core.c",
    },
    {0},
};

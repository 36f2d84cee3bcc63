/* Why an event that opens alone is refused in its group. */
#include "rules.h"

#include <errno.h>
#include <stdlib.h>

enum {
    AMD_COUNTERS = 6,
    AMD_PAIRED_EVENT = 0x003
};

static bool is_paired(const struct inquiry *event)
{
    return event->facts->cpu.vendor == VENDOR_AMD && event->facts->cpu.family >= 23 &&
           (event->config & 0xf000000ffULL) == AMD_PAIRED_EVENT;
}

static bool has_fixed_counter(const struct inquiry *event)
{
    if (event->facts->cpu.vendor == VENDOR_ARM)
        return event->config == 0x11;
    return event->facts->cpu.vendor == VENDOR_INTEL &&
           codes_match(LIST(SELECT(0x00), CODE(0x003c), CODE(0x013c), CODE(0x00c0)), event->config);
}

/* The fewest general counters that the members up to this one can do with. */
static long counters_needed(const struct inquiry *inquiry, bool *has_pair)
{
    long needed = 0;
    for (size_t i = 0; i <= inquiry->member; i++) {
        struct inquiry event = inquiry_of_event(inquiry, inquiry->variant, i);
        if (event.pmu == PMU_CORE && !has_fixed_counter(&event))
            needed += is_paired(&event) ? 2 : 1;
        *has_pair |= event.pmu == PMU_CORE && is_paired(&event);
    }
    return needed;
}

static bool pairs_overflow(const struct inquiry *inquiry, struct verdict *verdict)
{
    bool has_pair = false;
    long needed = counters_needed(inquiry, &has_pair);
    draft_quote(&verdict->draft, "the group needs %ld counters of %d", needed, AMD_COUNTERS);
    return has_pair && needed > AMD_COUNTERS &&
           !findings_find(inquiry->findings, verdict->draft.cause);
}

static long logged_number(const struct inquiry *inquiry, const char *words)
{
    SCOPED_TEXT line = {0};
    if (!inquiry_find_log(inquiry, words, &line))
        return 0;
    return strtol(strstr(text_string(&line), words) + strlen(words), NULL, 10);
}

static long general_counters(const struct inquiry *inquiry)
{
    if (inquiry->facts->cpu.vendor != VENDOR_ARM)
        return logged_number(inquiry, "generic registers:");
    long with_cycle_counter = logged_number(inquiry, "PMU driver,");
    return with_cycle_counter > 0 ? with_cycle_counter - 1 : 0;
}

static void add_member(struct text *list, const char *name)
{
    text_printf(list, "%s%s", list->length ? "+" : "", name);
}

static void name_earlier_members(const struct inquiry *inquiry, struct text *out)
{
    const struct member *members = inquiry->attempt->spec->members;
    for (size_t i = 0; i < inquiry->member; i++)
        if (!members[i].hidden)
            add_member(out, members[i].name);
}

/* Where there is a kernel to ask, the experiment below is surer than counting. */
static bool outnumbers_counters(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (!inquiry->member || inquiry->attempt->prober ||
        findings_find(inquiry->findings, verdict->draft.cause))
        return false;
    bool has_pair = false;
    long needed = counters_needed(inquiry, &has_pair);
    long present = general_counters(inquiry);
    if (present <= 0 || needed <= present)
        return false;
    SCOPED_TEXT fitting = {0};
    name_earlier_members(inquiry, &fitting);
    draft_quote(&verdict->draft, "up to it the group needs %ld general counters of %ld", needed,
                present);
    draft_advise(&verdict->draft, "Try: %s", text_string(&fitting));
    return true;
}

/* The members before the refused one are known to fit; each later one is kept if it does too. */
static void advise_largest_part(const struct inquiry *inquiry, struct draft *draft)
{
    const struct spec *spec = inquiry->attempt->spec;
    SCOPED_TEXT fitting = {0};
    SCOPED_TEXT rest = {0};
    name_earlier_members(inquiry, &fitting);
    add_member(&rest, spec->members[inquiry->member].name);
    for (size_t i = inquiry->member + 1; i < spec->member_count; i++) {
        size_t length = fitting.length;
        add_member(&fitting, spec->members[i].name);
        if (experiment_try_name(inquiry->attempt, text_string(&fitting)) != TRIAL_OPENED) {
            fitting.length = length;
            add_member(&rest, spec->members[i].name);
        }
    }
    draft_advise(draft, "Count %s apart. This part fits: %s", text_string(&rest),
                 text_string(&fitting));
}

static bool opens_alone(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct attempt *attempt = inquiry->attempt;
    /* Kernels before 3.3 say ENOSPC, and a group too long to read gives E2BIG. */
    int seen = inquiry->failure->error;
    if (seen == ENOSPC || seen == E2BIG)
        verdict->error = seen;
    if (!inquiry->member || seen != verdict->error ||
        experiment_try_name(attempt, attempt->spec->members[inquiry->member].name) != TRIAL_OPENED)
        return false;
    draft_quote(&verdict->draft, "it opens alone, but not after the %zu before it",
                inquiry->member);
    advise_largest_part(inquiry, &verdict->draft);
    return true;
}

#define TOO_LARGE                                                                                  \
    .cause = "group-too-large", .error = EINVAL,                                                   \
    .why = "A group is counted all at once, and the PMU has too few counters that suit these "     \
           "events.",                                                                              \
    .fix = "Split the group; separate events take turns on the counters.",                         \
    .source = "validate_group in arch/x86/events/core.c and drivers/perf/arm_pmu.c"

const struct rule group_rules[] = {
    {
        .cause = "amd-paired-counters",
        .vendor = VENDOR_AMD,
        .pmu = PMU_CORE,
        .on_event = pairs_overflow,
        .error = EINVAL,
        .first_kernel = LINUX_RELEASE(6, 1),
        .why = "Event 0x003 (retired floating-point operations) takes two of the six counters.",
        .fix = "Split the group, counting each such event as two.",
        .source = "amd_is_pair_event_code in arch/x86/events/amd/core.c",
    },
    {TOO_LARGE, .pmu = PMU_CORE, .on_event = outnumbers_counters},
    {TOO_LARGE, .on_event = opens_alone, .basis = BASIS_LAST, .conclusive = true},
    {0},
};

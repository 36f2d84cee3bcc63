#include "rules.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static const struct rule *const tables[] = {
    request_rules, breakpoint_rules, intel_errata_rules, intel_limit_rules,
    amd_rules,     arm_rules,        driver_rules,       group_rules,
};

enum pass {
    PASS_PREDICT,     /* the first refusal that the facts foretell */
    PASS_EXPLAIN,     /* causes of the errno that was seen */
    PASS_LAST_RESORT, /* the first of the weaker causes of it */
    PASS_HIDDEN,      /* refusals that wait behind it */
    PASS_NOTES,
    PASS_HOST
};

struct search {
    enum pass pass;
    const struct failure *failure;
    struct findings *findings;
    bool found;
    int predicted;
};

bool list_has(const uint32_t *list, long value)
{
    while (*list && *list != value)
        list++;
    return *list;
}

bool codes_match(const uint32_t *codes, uint64_t config)
{
    return config != UNKNOWN_CONFIG && (list_has(codes, CODE((long)(config & 0xffff))) ||
                                        list_has(codes, SELECT((long)(config & 0xff))));
}

bool is_precise(const struct inquiry *inquiry, struct verdict *verdict)
{
    if (inquiry->attr->precise_ip)
        draft_quote(&verdict->draft, "precise level %u", (unsigned)inquiry->attr->precise_ip);
    return inquiry->attr->precise_ip;
}

bool period_is_below(const struct inquiry *inquiry, uint64_t least, struct verdict *verdict)
{
    uint64_t period = inquiry_period(inquiry);
    if (!period || period >= least)
        return false;
    draft_quote(&verdict->draft, "period %" PRIu64 " is below %" PRIu64, period, least);
    verdict->remedy.drop = MODIFIER_RATE;
    (void)snprintf(verdict->remedy.add, sizeof verdict->remedy.add, ":period=%" PRIu64, least);
    return true;
}

static bool fits_machine(const struct rule *rule, const struct host_facts *facts)
{
    /* With no core PMU, nothing that a vendor's core does can be the reason. */
    if (rule->vendor && rule->pmu == PMU_CORE && lacks_core_pmu(facts))
        return false;
    return (!rule->vendor || rule->vendor == facts->cpu.vendor) &&
           (!rule->family || rule->family == facts->cpu.family) &&
           (!rule->models || list_has(rule->models, facts->cpu.model));
}

static bool fits_event(const struct rule *rule, const struct inquiry *inquiry)
{
    return (!rule->pmu || rule->pmu == inquiry->pmu) &&
           (!rule->codes || codes_match(rule->codes, inquiry->config));
}

static bool foretells(const struct rule *rule, const struct host_facts *facts)
{
    return rule->basis == BASIS_FACTS &&
           (!rule->first_kernel || facts->kernel >= rule->first_kernel) &&
           (!rule->last_kernel || facts->kernel <= rule->last_kernel);
}

static bool belongs_to_pass(const struct rule *rule, const struct inquiry *inquiry, enum pass pass)
{
    switch (pass) {
    case PASS_PREDICT:
    case PASS_HIDDEN:
        return rule->error && foretells(rule, inquiry->facts);
    case PASS_EXPLAIN:
        return inquiry->failure && rule->error && rule->basis <= BASIS_ERRNO;
    case PASS_LAST_RESORT:
        return inquiry->failure && rule->basis >= BASIS_LAST;
    case PASS_NOTES:
        return !rule->error && rule->basis == BASIS_FACTS;
    case PASS_HOST:
        return (rule->models || rule->on_host) && foretells(rule, inquiry->facts);
    }
    return false;
}

static bool holds(const struct rule *rule, const struct inquiry *inquiry, struct verdict *verdict)
{
    if (rule->vendor)
        quote_machine(inquiry->facts, &verdict->draft);
    if (inquiry->attr) {
        const struct spec *spec = inquiry->attempt->spec;
        if (spec->group)
            draft_quote(&verdict->draft, "member %s", spec->members[inquiry->member].name);
        if (rule->codes)
            quote_code(inquiry, &verdict->draft);
        if (rule->on_event && !rule->on_event(inquiry, verdict))
            return false;
    }
    return !rule->on_host || rule->on_host(inquiry, verdict);
}

static bool explains(const struct rule *rule, const struct inquiry *inquiry,
                     struct verdict *verdict)
{
    int seen = inquiry->failure->error;
    bool by_experiment = rule->basis == BASIS_EXPERIMENT;
    if (by_experiment ? seen != EINVAL && seen != EOPNOTSUPP : seen != verdict->error)
        return false;
    bool has_remedy = verdict->remedy.drop || *verdict->remedy.add;
    bool opened = has_remedy && experiment_try_change(inquiry, &verdict->remedy, &verdict->draft);
    if (opened || (rule->conclusive && inquiry->attempt->prober))
        verdict->draft.certainty = CERTAINTY_CONFIRMED;
    return opened || !by_experiment;
}

/* Returns whether the verdict is to be filed. */
static bool conclude(const struct rule *rule, const struct inquiry *inquiry,
                     struct verdict *verdict, struct search *search)
{
    switch (search->pass) {
    case PASS_PREDICT:
        search->predicted = verdict->error;
        return false;
    case PASS_EXPLAIN:
    case PASS_LAST_RESORT:
        return explains(rule, inquiry, verdict);
    case PASS_HIDDEN:
        draft_quote(&verdict->draft, "by itself this gives %s", errno_name(verdict->error));
        return !findings_find(search->findings, rule->cause);
    case PASS_NOTES:
    case PASS_HOST:
        verdict->draft.certainty = CERTAINTY_NOTE;
        return true;
    }
    return false;
}

static void apply_rule(const struct rule *rule, const struct inquiry *inquiry,
                       struct search *search)
{
    if ((inquiry->attr && !fits_event(rule, inquiry)) || !fits_machine(rule, inquiry->facts) ||
        !belongs_to_pass(rule, inquiry, search->pass))
        return;
    struct verdict verdict = {
        .draft = {.cause = rule->cause,
                  .certainty = CERTAINTY_LIKELY,
                  .why = rule->why,
                  .fix = rule->fix,
                  .source = rule->source},
        .error = rule->error,
        .remedy = rule->remedy,
    };
    if (holds(rule, inquiry, &verdict) && conclude(rule, inquiry, &verdict, search)) {
        draft_file(&verdict.draft, search->findings);
        search->found = true;
    }
    draft_free(&verdict.draft);
}

static bool is_over(const struct search *search)
{
    return search->predicted || (search->pass == PASS_LAST_RESORT && search->found);
}

static void apply_tables(const struct inquiry *inquiry, struct search *search)
{
    for (size_t i = 0; i < ARRAY_LENGTH(tables); i++)
        for (const struct rule *rule = tables[i]; rule->cause && !is_over(search); rule++)
            apply_rule(rule, inquiry, search);
}

/* On a recorded host nobody saw which member was refused, so any may have been. */
static bool was_refused(const struct inquiry *event, const struct failure *failure)
{
    return failure && (!event->attempt->prober ||
                       (failure->variant == event->variant && failure->member == event->member));
}

static bool can_have_notes(const struct inquiry *event)
{
    return (event->pmu == PMU_CORE || event->pmu == PMU_OTHER) &&
           !event->attempt->spec->members[event->member].hidden;
}

static bool run_pass(const struct attempt *attempt, struct search *search)
{
    const struct spec *spec = attempt->spec;
    struct inquiry host = inquiry_of_host(attempt, search->findings);
    for (size_t variant = 0; variant < spec->variant_count; variant++) {
        for (size_t member = 0; member < spec->member_count; member++) {
            struct inquiry event = inquiry_of_event(&host, variant, member);
            if (search->pass != PASS_HIDDEN && was_refused(&event, search->failure))
                event.failure = search->failure;
            if (search->pass != PASS_NOTES || can_have_notes(&event))
                apply_tables(&event, search);
        }
        /* The units of one kind are alike, and there may be a hundred. */
        if (spec->uncore && (!search->failure || variant >= search->failure->variant))
            break;
    }
    return search->found;
}

int rules_predict(const struct attempt *attempt)
{
    struct findings none = {0};
    struct search search = {.pass = PASS_PREDICT, .findings = &none};
    run_pass(attempt, &search);
    return search.predicted;
}

bool rules_explain(const struct attempt *attempt, const struct failure *failure, bool explained,
                   struct findings *findings)
{
    struct search search = {.pass = PASS_EXPLAIN, .failure = failure, .findings = findings};
    if (failure->step == STEP_OPEN) {
        explained |= run_pass(attempt, &search);
        search.pass = PASS_LAST_RESORT;
        explained = explained || run_pass(attempt, &search);
    }
    /*
     * One refusal hides the next. But an errno that nothing explains may come from a later check
     * than a rule's, which would show that the rule does not hold here.
     */
    search.pass = PASS_HIDDEN;
    if (explained && failure->step != STEP_MAP)
        run_pass(attempt, &search);
    return explained;
}

void rules_add_notes(const struct attempt *attempt, struct findings *findings)
{
    run_pass(attempt, &(struct search){.pass = PASS_NOTES, .findings = findings});
}

void rules_add_host_notes(const struct attempt *attempt, struct findings *findings)
{
    struct inquiry host = inquiry_of_host(attempt, findings);
    apply_tables(&host, &(struct search){.pass = PASS_HOST, .findings = findings});
}

/* The order in which the causes of a refusal are sought. */
#include "refusals.h"
#include "rules.h"

#include <errno.h>
#include <inttypes.h>

static bool explain_large_attribute(const struct attempt *attempt, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "old-kernel",
        .certainty = CERTAINTY_LIKELY,
        .why = "The event sets a field that this kernel does not know.",
        .fix = "Leave out the modifier or field that is new, or boot a newer kernel.",
        .source = "perf_copy_attr in kernel/events/core.c",
    };
    draft_quote(&draft, "perf_event_open gave E2BIG");
    quote_machine(host_facts(attempt->host), &draft);
    draft_file(&draft, findings);
    return true;
}

static void quote_missing_facts(const struct host *host, struct draft *draft)
{
    static const char *const files[] = {"proc/cpuinfo", HOST_SYSCTLS "/osrelease",
                                        HOST_SYSCTLS "/perf_event_paranoid", HOST_PMUS};
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++)
        if (!host_has(host, "%s", files[i]))
            draft_quote(draft, "/%s is missing", files[i]);
}

static void admit_unknown(const struct attempt *attempt, const struct failure *failure,
                          struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "unknown",
        .certainty = CERTAINTY_NOTE,
        .why = "Nothing that pmufs can see on this host explains the refusal.",
        .fix = "Look at the kernel log, and try the event with perf stat -vv. For a report, run "
               "pmufs snapshot DIR and send DIR with this text.",
        .source = "perf_event_open(2)",
    };
    draft_quote(&draft, "%s", errno_name(failure->error));
    if (attempt->spec && failure->step == STEP_OPEN) {
        const struct perf_event_attr *attr =
            &attempt->spec->variants[failure->variant].attrs[failure->member];
        draft_quote(&draft, "type %u config 0x%" PRIx64, attr->type, (uint64_t)attr->config);
    }
    quote_machine(host_facts(attempt->host), &draft);
    quote_missing_facts(attempt->host, &draft);
    int foretold = attempt->spec && !host_is_live(attempt->host) ? rules_predict(attempt) : 0;
    if (foretold)
        draft_advise(&draft,
                     "The recorded facts foretell %s instead: leave out --errno to see why.",
                     errno_name(foretold));
    /* A note on the name, such as default-umask, would pass for the cause if it came first. */
    struct findings notes = *findings;
    *findings = (struct findings){0};
    draft_file(&draft, findings);
    findings_add_all(findings, &notes);
    findings_free(&notes);
}

void diagnose_failure(const struct attempt *attempt, const struct failure *failure,
                      struct findings *findings)
{
    bool explained = explain_resources(attempt, failure, findings) ||
                     ((failure->step == STEP_OPEN || failure->step == STEP_ATTACH) &&
                      explain_access(attempt, failure, findings));
    if (attempt->spec)
        explained = rules_explain(attempt, failure, explained, findings);
    if (!explained && failure->error == E2BIG)
        explained = explain_large_attribute(attempt, findings);
    if (!explained)
        admit_unknown(attempt, failure, findings);
}

void diagnose_opened(const struct attempt *attempt, bool restricted, struct findings *findings)
{
    if (restricted)
        note_user_only(attempt, findings);
    rules_add_notes(attempt, findings);
}

int diagnose_predict(const struct attempt *attempt, int seen, struct findings *findings)
{
    int foretold = rules_predict(attempt);
    /* mkdir gives EOPNOTSUPP for the kernel's ENOENT, so that may be what was seen. */
    int error = !seen || (seen == EOPNOTSUPP && foretold == ENOENT) ? foretold : seen;
    if (error)
        diagnose_failure(attempt, &(struct failure){.error = error, .step = STEP_OPEN, .cpu = -1},
                         findings);
    else
        diagnose_opened(attempt, false, findings);
    return error;
}

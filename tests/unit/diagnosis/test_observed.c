/* Findings about an event that is open. */
#include "scenario.h"

struct observed {
    const char *title;
    const char *event;
    const char *causes;
    const char *words;
    struct observation seen;
    struct edit edits[EDIT_LIMIT];
};

static void check_observed(void **state)
{
    const struct observed *row = *state;
    struct host *host = tree_open("sandy-bridge", row->edits);
    struct findings findings = {0};
    struct spec *spec = NULL;
    assert_int_equal(spec_resolve(host, row->event, TARGET_PROCESS, &spec, &findings), 0);
    diagnose_observed(&(struct attempt){.host = host, .spec = spec}, &row->seen, &findings);
    spec_free(spec);
    tree_close(host);
    assert_findings(&findings, row->causes, row->words);
    findings_free(&findings);
}

#define SEE(title_, event_, causes_, words_, ...)                                                  \
    {                                                                                              \
        .title = title_, .event = event_, .causes = causes_, .words = words_, .seen = __VA_ARGS__  \
    }
#define TIMES(enabled, running) .enabled_ns = (enabled), .running_ns = (running)

static const struct observed observations[] = {
    SEE("all well", "cycles", "", NULL, {TIMES(1000, 1000), .samples = 5}),
    SEE("not run yet", "cycles", "", NULL, {0}),
    SEE("multiplexed", "cycles", "multiplexed", "running for 1500 of 4000 ns (37.5%)",
        {TIMES(4000, 1500)}),
    SEE("multiplexed for centuries", "cycles", "multiplexed", "(49.9%)",
        {TIMES(UINT64_MAX, INT64_MAX)}),
    SEE("times read apart", "cycles", "", NULL, {TIMES(1000000, 999500)}),
    SEE("software is not multiplexed", "cs", "", NULL, {TIMES(4000, 1500)}),
    SEE("starved", "r1+r2+r3+r4", "starved", "sysctl kernel.nmi_watchdog=0",
        {.starved = true, TIMES(9, 0)}),
    SEE("starved, no watchdog", "r1", "starved", "profilers too.\n", {.starved = true},
        .edits = {SYSCTL("nmi_watchdog", "0")}),
    SEE("inexact", "cs", "inexact-attach", "each of 20 tries", {.inexact_tries = 20}),
    SEE("setuid", "cs", "setuid-exec", "certainty: confirmed",
        {.detached = true, .setuid_program = true}),
    SEE("detached", "cs", "setuid-exec", "certainty: likely", {.detached = true}),
    SEE("setuid, with children left", "cs", "setuid-exec", "has since run",
        {.setuid_program = true}),
    SEE("offline", "cs", "cpu-offline", "offline now: 0; outages so far: 2", {.cpu_outages = 2}),
    SEE("not reopened", "cs", "reopen-failed", "EMFILE", {.reopen_error = EMFILE}),
    SEE("lost", "cs:period=1", "lost-samples", "830 were lost", {.samples = 170, .lost = 830}),
    SEE("throttled", "cs:period=1", "lost-samples throttled", "max_sample_rate is 100000",
        {.samples = 9, .throttles = 3}),
    SEE("throttled with its group", "cs", "throttled", "stopped it 3 times", {.throttles = 3}),
    SEE("unrecorded", "cs:period=1", "lost-samples", "max_sample_bytes", {.unrecorded = 3}),
    SEE("a twin's name stays text", "r3c", "same-encoding", "a\\nb is also type 4 config 0x3c",
        {.twin = "a\nb"}),
    SEE("a twin of a member", "cs+r3c", "same-encoding", "has the encoding of a", {.twin = "a"}),
    SEE("the most certain first", "cycles", "setuid-exec multiplexed", NULL,
        {TIMES(2, 1), .detached = true}),
};

static void user_mode_is_noted_only_if_it_was_forced(void **state)
{
    (void)state;
    struct host *host = tree_open("sandy-bridge", NULL);
    struct findings findings = {0};
    struct spec *spec = NULL;
    assert_int_equal(spec_resolve(host, "cycles", TARGET_PROCESS, &spec, &findings), 0);
    struct attempt attempt = {.host = host, .spec = spec};
    diagnose_opened(&attempt, false, &findings);
    assert_findings(&findings, "", NULL);
    diagnose_opened(&attempt, true, &findings);
    assert_findings(&findings, "user-only", "perf_event_paranoid is 2");
    assert_null(strstr(findings.first->why, "clock"));
    findings_free(&findings);
    spec_free(spec);

    assert_int_equal(spec_resolve(host, "faults+task-clock", TARGET_PROCESS, &spec, &findings), 0);
    attempt.spec = spec;
    diagnose_opened(&attempt, true, &findings);
    assert_findings(&findings, "user-only", "covers both modes");
    findings_free(&findings);
    spec_free(spec);
    tree_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(user_mode_is_noted_only_if_it_was_forced)};
    return RUN_ROWS(observations, check_observed) + cmocka_run_group_tests(tests, NULL, NULL);
}

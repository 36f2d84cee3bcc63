/* What has happened to an open event that its numbers do not show. */
#include "inquiry.h"

#include <inttypes.h>

static void note_starved(const struct attempt *attempt, const struct observation *seen,
                         struct findings *findings)
{
    const struct spec *spec = attempt->spec;
    struct inquiry host = inquiry_of_host(attempt, findings);
    SCOPED_DRAFT draft = {
        .cause = "starved",
        .certainty = CERTAINTY_CONFIRMED,
        .why = "The event is enabled but has never been given a counter, so it has no value. "
               "Pinned events come first, and a group runs only when all its members fit at once.",
        .source = "group_sched_in in kernel/events/core.c",
    };
    draft_quote(&draft, "enabled for %" PRIu64 " ns, running for %" PRIu64 " ns", seen->enabled_ns,
                seen->running_ns);
    if (spec->member_count > 1) {
        draft_quote(&draft, "%zu events in the group", spec->member_count);
        draft_advise(&draft, "Make the group smaller.");
    }
    if (host.facts->core_count > 1 && spec->variant_count == 1)
        draft_advise(&draft, "The event counts on one core type only: run the target there.");
    draft_advise(&draft, "Remove pinned events, of other profilers too.");
    if (quote_sysctl(attempt->host, "nmi_watchdog", &draft) == 1)
        draft_advise(&draft, "The NMI watchdog holds one counter; to free it, run as root: sysctl "
                             "kernel.nmi_watchdog=0");
    inquiry_quote_log(&host, "BIOS has corrupted hw-PMU", &draft);
    draft_file(&draft, findings);
}

/*
 * Only hardware counters are shared. The times of an event's parts are not read at one instant, so
 * a gap of a thousandth is not taken for multiplexing.
 */
static bool is_multiplexed(const struct attempt *attempt, const struct observation *seen)
{
    if (!seen->running_ns || seen->running_ns >= seen->enabled_ns - seen->enabled_ns / 1000)
        return false;
    for (size_t i = 0; i < attempt->spec->member_count; i++) {
        enum pmu_kind pmu =
            pmu_kind_of(host_facts(attempt->host), &attempt->spec->variants[0].attrs[i]);
        if (pmu == PMU_CORE || pmu == PMU_OTHER)
            return true;
    }
    return false;
}

static void note_multiplexed(const struct observation *seen, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "multiplexed",
        .certainty = CERTAINTY_NOTE,
        .why = "The event had a counter for only part of the time, as when there are more events "
               "than counters. count covers that part, and scaled is an estimate for the whole.",
        .fix = "Read scaled, or count fewer events at once. Put events that you compare in one "
               "group.",
        .source = "time_enabled and time_running in perf_event_open(2)",
    };
    uint64_t permille = (uint64_t)((unsigned __int128)seen->running_ns * 1000 / seen->enabled_ns);
    draft_quote(&draft, "running for %" PRIu64 " of %" PRIu64 " ns (%" PRIu64 ".%" PRIu64 "%%)",
                seen->running_ns, seen->enabled_ns, permille / 10, permille % 10);
    draft_file(&draft, findings);
}

static void note_inexact(const struct observation *seen, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "inexact-attach",
        .certainty = CERTAINTY_NOTE,
        .why = "The process kept starting threads while pmufs attached, so one that started just "
               "then may be missing from the count. None is counted twice.",
        .fix = "Make the event again at a quieter moment, or before the program starts, with "
               ":onexec, or count its cgroup.",
        .source = "inherit in perf_event_open(2)",
    };
    draft_quote(&draft, "new threads appeared during each of %u tries", seen->inexact_tries);
    draft_file(&draft, findings);
}

static void note_detached(const struct observation *seen, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "setuid-exec",
        .certainty = seen->setuid_program ? CERTAINTY_CONFIRMED : CERTAINTY_LIKELY,
        .why = "The kernel drops a task's events when it execs a program that is setuid, setgid or "
               "unreadable to it. Its count ends at that exec; children that it started earlier "
               "are still counted.",
        .fix = "As root, make the event again after the exec, or count the task's cgroup.",
        .source = "begin_new_exec in fs/exec.c",
    };
    if (seen->detached)
        draft_quote(&draft, "the event has ended but the task lives");
    if (seen->dropped_at_exec)
        draft_quote(&draft, "it ended before the command's first instruction, so it has no value");
    if (seen->setuid_program)
        draft_quote(&draft, "the task has since run a setuid or setgid program");
    draft_file(&draft, findings);
}

static void note_offline(const struct observation *seen, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "cpu-offline",
        .certainty = CERTAINTY_NOTE,
        .why = "Nothing is counted on a CPU while it is offline. pmufs counts there again once it "
               "has seen the CPU return.",
        .fix = "To bring CPU N back, run as root: echo 1 >/sys/devices/system/cpu/cpuN/online",
        .source = "perf_event_exit_cpu in kernel/events/core.c",
    };
    draft_quote(&draft, "CPUs offline now: %zu; outages so far: %zu", seen->offline_cpus,
                seen->cpu_outages);
    draft_file(&draft, findings);
}

static void note_not_reopened(const struct observation *seen, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "reopen-failed",
        .certainty = CERTAINTY_CONFIRMED,
        .why = "A CPU or the cgroup came back, but the event could not be opened there again, so "
               "the count misses what has happened there since.",
        .fix = "Make the same event with a :tag=WORD added: its error file gives the cause.",
        .source = "pmufs(5)",
    };
    draft_quote(&draft, "reopening gave %s", errno_name(seen->reopen_error));
    draft_file(&draft, findings);
}

static void note_lost(const struct attempt *attempt, const struct observation *seen,
                      struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "lost-samples",
        .certainty = CERTAINTY_NOTE,
        .why = "Some samples are missing, so profiles understate the busiest moments.",
        .fix = "Sample less often: a longer :period or a lower :freq.",
        .source = "PERF_RECORD_LOST and PERF_RECORD_THROTTLE in perf_event_open(2)",
    };
    draft_quote(&draft, "%" PRIu64 " samples arrived", seen->samples);
    if (seen->lost)
        draft_quote(&draft, "%" PRIu64 " were lost to a full buffer", seen->lost);
    if (seen->throttles) {
        draft_quote(&draft, "the kernel throttled sampling %" PRIu64 " times", seen->throttles);
        quote_sysctl(attempt->host, "perf_event_max_sample_rate", &draft);
        draft_advise(&draft, "Root can raise kernel.perf_event_max_sample_rate.");
    }
    if (seen->unrecorded) {
        draft_quote(&draft, "%" PRIu64 " did not fit the memory for profiles", seen->unrecorded);
        draft_advise(&draft,
                     "Write reset to control to free that memory, or have root raise -o %s.",
                     quotas[RESOURCE_SAMPLE_BYTES].option);
    }
    draft_file(&draft, findings);
}

static void note_throttled(const struct attempt *attempt, const struct observation *seen,
                           struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "throttled",
        .certainty = CERTAINTY_NOTE,
        .why = "When samples come too fast, the kernel stops the event until the next tick, and "
               "newer kernels stop its whole group. So count and scaled may be too low.",
        .fix = "Sample less often, or take the count from a separate event that does not sample.",
        .source = "__perf_event_account_interrupt in kernel/events/core.c",
    };
    draft_quote(&draft, "the kernel stopped it %" PRIu64 " times", seen->throttles);
    quote_sysctl(attempt->host, "perf_event_max_sample_rate", &draft);
    draft_file(&draft, findings);
}

static void note_twin(const struct attempt *attempt, const struct observation *seen,
                      struct findings *findings)
{
    const struct perf_event_attr *attr = &attempt->spec->variants[0].attrs[0];
    SCOPED_DRAFT draft = {
        .cause = "same-encoding",
        .certainty = CERTAINTY_NOTE,
        .why = "Another event on this target has a different name but the same counter setting, so "
               "both count the same thing.",
        .fix = "If the names are synonyms, remove one. If they should differ, check the encoding "
               "against the vendor's list and use a raw code.",
        .source = "the info files of both events",
    };
    if (attempt->spec->member_count > 1)
        draft_quote(&draft, "a member of this group has the encoding of %s", seen->twin);
    else
        draft_quote(&draft, "%s is also type %u config 0x%" PRIx64, seen->twin, attr->type,
                    (uint64_t)attr->config);
    draft_file(&draft, findings);
}

void diagnose_observed(const struct attempt *attempt, const struct observation *seen,
                       struct findings *findings)
{
    if (seen->starved)
        note_starved(attempt, seen, findings);
    else if (is_multiplexed(attempt, seen))
        note_multiplexed(seen, findings);
    if (seen->inexact_tries)
        note_inexact(seen, findings);
    if (seen->detached || seen->dropped_at_exec || seen->setuid_program)
        note_detached(seen, findings);
    if (seen->offline_cpus || seen->cpu_outages)
        note_offline(seen, findings);
    if (seen->reopen_error)
        note_not_reopened(seen, findings);
    if (seen->lost || (seen->throttles && seen->samples) || seen->unrecorded)
        note_lost(attempt, seen, findings);
    if (seen->throttles)
        note_throttled(attempt, seen, findings);
    if (seen->twin)
        note_twin(attempt, seen, findings);
}

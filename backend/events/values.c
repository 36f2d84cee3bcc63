/* What an event has counted, what state it is in, and what there is to say about it. */
#include "model.h"

#include "contents.h"

#include <errno.h>
#include <sys/stat.h>

const struct piece state_names[] = {PIECE("counting"), PIECE("armed"),  PIECE("stopped"),
                                    PIECE("starved"),  PIECE("exited"), PIECE("refused")};

void event_refresh(struct event *event)
{
    if (!event->counter.open_parts)
        return;
    event->read_error = counter_read(&event->counter);
    if (event->awaits_exec && counter_raw_time_ns(&event->counter))
        event->awaits_exec = false;
    if (!(event->counter.read_format & PERF_FORMAT_LOST))
        return;
    for (size_t member = 0; member < event->spec->member_count; member++)
        if (event->recorders[member])
            recorder_set_lost(event->recorders[member],
                              counter_total(&event->counter, member).sum.lost);
}

bool event_is_armed(const struct event *event)
{
    return !event->error && !event->exited && event->awaits_exec;
}

bool event_never_began(const struct event *event)
{
    return event->dropped_at_exec || (event->exited && event->awaits_exec);
}

static enum state state_of(const struct event *event, bool starved)
{
    if (event->exited)
        return STATE_EXITED;
    if (event->counter.stopped || !event->counter.open_parts)
        return STATE_STOPPED;
    if (event_is_armed(event))
        return STATE_ARMED;
    return starved ? STATE_STARVED : STATE_COUNTING;
}

struct value event_value(const struct event *event, size_t member)
{
    if (event->error)
        return (struct value){.error = -event_refusal(event), .state = STATE_REFUSED};
    const struct counter *counter = &event->counter;
    struct total total = counter_total(counter, member);
    bool starved = reading_is_starved(total.sum) || counter_is_evicted(counter);
    int error = event->read_error;
    if (!error && (starved || event_never_began(event)))
        error = -ENODATA;
    return (struct value){error, !event->read_error, state_of(event, starved), total};
}

bool event_task_is_unchanged(const struct event *event, struct rights now)
{
    return now.dumpable && now.uid == event->task_uid && now.gid == event->task_gid;
}

/* Children that still count keep the sentinel from telling that the kernel dropped their parent. */
static bool runs_setuid_program(const struct event *event, struct program now)
{
    /* The bits do nothing under no_new_privs, or on a nosuid mount. */
    if (event_task_is_unchanged(event, now.rights) || program_equals(now, event->program))
        return false;
    return ((now.mode & S_ISUID) && now.uid != event->task_uid) ||
           ((now.mode & S_ISGID) && now.gid != event->task_gid);
}

static void observe_samples(struct recorder *recorder, bool own, struct observation *seen)
{
    struct sample_totals totals;
    recorder_totals(recorder, &totals);
    seen->throttles += totals.throttles;
    if (!own)
        return;
    seen->samples += totals.samples;
    seen->lost += totals.lost;
    seen->unrecorded += totals.unrecorded;
}

static const struct finding never_started = {
    .cause = "never-started",
    .why = "An :onexec event starts at an exec, and there was none, so it has no value.",
    .evidence = "every task has exited, and the event was never enabled",
    .fix = "check that the command exists, and that the shell which runs mkdir then execs it",
    .source = "perf_event_open(2), enable_on_exec"};

static const struct finding cgroup_returned = {
    .cause = "cgroup-returned",
    .certainty = CERTAINTY_NOTE,
    .why = "The cgroup was made anew, and what ran in it before the event was reopened is missing. "
           "That takes from under a millisecond to some tens.",
    .evidence = "the path has had more than one cgroup since mkdir",
    .fix = "to miss nothing, count a parent cgroup that stays",
    .source = "pmufs(5)"};

void event_findings(struct event *event, size_t member, struct program program,
                    struct findings *findings)
{
    findings_add_all(findings, &event->findings);
    if (event->error)
        return;
    if (event->exited && event->awaits_exec)
        findings_add(findings, &never_started);
    if (event->has_returned)
        findings_add(findings, &cgroup_returned);
    const struct counter *counter = &event->counter;
    size_t first = member == WHOLE_GROUP ? event->rows.each[0].member : member;
    size_t end = member == WHOLE_GROUP ? event->spec->member_count : member + 1;
    struct value value = event_value(event, first);
    bool task = event->counts_tasks;
    struct observation seen = {
        .starved = value.error == -ENODATA && !event_never_began(event),
        .enabled_ns = value.total.sum.enabled_ns,
        .running_ns = value.total.sum.running_ns,
        .inexact_tries = counter->inexact_tries,
        .detached = event->detached,
        .dropped_at_exec = event->dropped_at_exec,
        .setuid_program = runs_setuid_program(event, program),
        .offline_cpus = task || event->exited || event->reopen_error
                            ? 0
                            : counter->part_count - counter->open_parts,
        .cpu_outages = counter->cpu_outages,
        .reopen_error = event->reopen_error,
    };
    for (member = 0; event->recorders && member < event->spec->member_count; member++)
        if (event->recorders[member])
            observe_samples(event->recorders[member], member >= first && member < end, &seen);
    SCOPED_TEXT twin = {0};
    for (member = first; member < end && !twin.length; member++)
        twins_find(event, member, &twin);
    seen.twin = twin.length ? text_string(&twin) : NULL;

    SCOPED_EXPERIMENT experiment =
        experiment_on(event->target->kind, event->target->number, &event->owner);
    struct attempt attempt = experiment_attempt(&experiment, event->spec);
    diagnose_observed(&attempt, &seen, findings);
}

/* Why the kernel denies the caller: perf_event_paranoid, the ptrace check, seccomp or an LSM. */
#include "refusals.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* The highest perf_event_paranoid that allows each thing. */
enum {
    LEVEL_FUNCTION_TRACING = -1,
    LEVEL_WHOLE_CPUS = 0,
    LEVEL_KERNEL_MODE = 1,
    LEVEL_USER_MODE = 2
};

#define PARANOID_SOURCE "perf_event_paranoid in perf_event_open(2)"
#define PARANOID .cause = "paranoid", .source = PARANOID_SOURCE

static bool is_denial(int error)
{
    return error == EACCES || error == EPERM;
}

static bool explain_seccomp(const struct attempt *attempt, int error, struct findings *findings)
{
    SCOPED_TEXT status = {0};
    SCOPED_TEXT mode = {0};
    if (host_read(attempt->host, &status, "proc/self/status") ||
        !host_field(text_string(&status), "Seccomp", &mode) || strcmp(text_string(&mode), "2") != 0)
        return false;
    SCOPED_DRAFT draft = {
        .cause = "seccomp",
        /* The kernel's own checks never answer EPERM to a dummy event. */
        .certainty = error == EPERM ? CERTAINTY_CONFIRMED : CERTAINTY_LIKELY,
        .why = "A seccomp filter on pmufs blocks perf_event_open. Container runtimes install one "
               "by default.",
        .fix = "Allow the call where pmufs is started: for Docker or Podman add --cap-add PERFMON, "
               "for systemd add SystemCallFilter=perf_event_open.",
        .source = "seccomp(2); the default profile of Docker",
    };
    draft_quote(&draft, "pmufs runs with Seccomp: 2; even a user-mode dummy event gives %s",
                errno_name(error));
    draft_file(&draft, findings);
    return true;
}

static bool explain_security_module(const struct attempt *attempt, struct findings *findings)
{
    if (host_number(attempt->host, "sys/fs/selinux/enforce") != 1)
        return false;
    SCOPED_DRAFT draft = {
        .cause = "security-module",
        .certainty = CERTAINTY_LIKELY,
        .why = "SELinux can deny perf events that the kernel's own rules allow.",
        .fix = "Look for perf_event denials with ausearch -m avc, and allow them in the policy.",
        .source = "security_perf_event_open in kernel/events/core.c",
    };
    draft_quote(&draft, "/sys/fs/selinux/enforce is 1");
    quote_sysctl(attempt->host, "perf_event_paranoid", &draft);
    draft_file(&draft, findings);
    return true;
}

static bool explain_missing_call(const struct attempt *attempt, struct findings *findings)
{
    if (host_has(attempt->host, HOST_SYSCTLS "/perf_event_paranoid"))
        return explain_seccomp(attempt, ENOSYS, findings);
    SCOPED_DRAFT draft = {
        .cause = "no-perf-events",
        .certainty = CERTAINTY_LIKELY,
        .why = "The kernel has no perf events at all.",
        .fix = "Boot a kernel built with CONFIG_PERF_EVENTS, outside any sandbox that emulates "
               "Linux.",
        .source = "perf_event_open(2)",
    };
    draft_quote(&draft, "perf_event_open gave ENOSYS; kernel.perf_event_paranoid does not exist");
    draft_file(&draft, findings);
    return true;
}

static bool counts_kernel_mode(const struct spec *spec, size_t member)
{
    return !spec->variants[0].attrs[member].exclude_kernel;
}

static bool is_kernel_only(const struct spec *spec, size_t member)
{
    return spec->members[member].kernel_only;
}

static bool takes_all_modes_only(const struct spec *spec, size_t member)
{
    return spec->members[member].all_modes_only;
}

static bool is_clock(const struct spec *spec, size_t member)
{
    return attr_is_clock(&spec->variants[0].attrs[member]);
}

/* Takes NULL, for a refusal of the target itself. */
static bool any_member(const struct spec *spec, bool (*holds)(const struct spec *, size_t))
{
    for (size_t i = 0; spec && i < spec->member_count; i++)
        if (holds(spec, i))
            return true;
    return false;
}

static struct inquiry refused_event(const struct attempt *attempt, const struct failure *failure)
{
    struct inquiry host = inquiry_of_host(attempt, NULL);
    return inquiry_of_event(&host, failure->variant, failure->member);
}

/* If so, the draft gets the evidence and the fix. */
static bool paranoid_is_above(const struct attempt *attempt, int level, struct draft *draft)
{
    if (quote_sysctl(attempt->host, "perf_event_paranoid", draft) <= level)
        return false;
    draft_quote(draft, "this needs %d or less", level);
    if (attempt->prober)
        draft_quote(draft, "uid %u has no privilege", attempt->prober->user->uid);
    draft_advise(draft,
                 "Make the event as root, or have root run: sysctl "
                 "kernel.perf_event_paranoid=%d.",
                 level);
    return true;
}

/* What the refused attempt needs, so that one change of the sysctl is enough. */
static int level_needed(const struct attempt *attempt)
{
    if (!target_kind_is_task(attempt->kind))
        return LEVEL_WHOLE_CPUS;
    const struct spec *spec = attempt->spec;
    bool needs_kernel =
        any_member(spec, counts_kernel_mode) &&
        (any_member(spec, is_kernel_only) || any_member(spec, takes_all_modes_only));
    return needs_kernel ? LEVEL_KERNEL_MODE : LEVEL_USER_MODE;
}

static bool explain_total_ban(const struct attempt *attempt, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        PARANOID,
        .certainty = certainty_of(attempt),
        .why = "Above 2, perf_event_paranoid denies all perf events on Debian's and Ubuntu's "
               "kernels. Only CAP_SYS_ADMIN lifts that; CAP_PERFMON is not enough.",
    };
    if (host_number(attempt->host, HOST_SYSCTLS "/perf_event_paranoid") <= LEVEL_USER_MODE ||
        !paranoid_is_above(attempt, level_needed(attempt), &draft))
        return false;
    if (attempt->prober)
        draft_quote(&draft, "even a user-mode dummy event on the caller gives EACCES");
    draft_file(&draft, findings);
    return true;
}

static bool explain_whole_cpus(const struct attempt *attempt, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        PARANOID,
        .certainty = certainty_of(attempt),
        .why = "A cpu, system or cgroup target counts whole CPUs, which perf_event_paranoid keeps "
               "for privileged users.",
    };
    if (!paranoid_is_above(attempt, LEVEL_WHOLE_CPUS, &draft))
        return false;
    draft_advise(&draft, "Your own processes can be counted as they are.");
    draft_file(&draft, findings);
    return true;
}

static bool explain_kernel_mode(const struct attempt *attempt, const struct failure *failure,
                                struct findings *findings)
{
    SCOPED_DRAFT draft = {
        PARANOID,
        .certainty = certainty_of(attempt),
        .why =
            "The event counts kernel mode, which perf_event_paranoid keeps for privileged users.",
    };
    struct inquiry event = refused_event(attempt, failure);
    if (!paranoid_is_above(attempt, LEVEL_KERNEL_MODE, &draft))
        return false;
    if (any_member(attempt->spec, is_kernel_only))
        draft.why = "The event happens in kernel mode only, which perf_event_paranoid keeps for "
                    "privileged users. In user mode it would always read 0.";
    else if (any_member(attempt->spec, takes_all_modes_only))
        draft.why = "This PMU cannot leave out kernel mode, which perf_event_paranoid keeps for "
                    "privileged users.";
    else
        experiment_try_change(&event, &(struct change){MODIFIER_MODE, ":u"}, &draft);
    draft_file(&draft, findings);
    return true;
}

static bool explain_tracing(const struct attempt *attempt, const struct failure *failure,
                            struct findings *findings)
{
    SCOPED_DRAFT draft = {
        PARANOID,
        .certainty = CERTAINTY_LIKELY,
        .why = "Function tracing and raw tracepoint data are for privileged users, unless "
               "perf_event_paranoid is -1.",
    };
    if (refused_event(attempt, failure).pmu != PMU_TRACEPOINT ||
        (attempt->prober && attempt->prober->user->root) ||
        !paranoid_is_above(attempt, LEVEL_FUNCTION_TRACING, &draft))
        return false;
    draft_file(&draft, findings);
    return true;
}

/*
 * /proc may hide a task from the caller, so its ids are quoted only if the daemon sees no more than
 * they do. That the ids are the caller's own is no secret: a signal would show it.
 */
static void compare_ids(const struct attempt *attempt, struct draft *draft)
{
    const struct credentials *user = attempt->prober->user;
    SCOPED_TEXT status = {0};
    SCOPED_TEXT uids = {0};
    SCOPED_TEXT gids = {0};
    if (host_read(attempt->host, &status, "proc/%d/status", attempt->pid) ||
        !host_field(text_string(&status), "Uid", &uids) ||
        !host_field(text_string(&status), "Gid", &gids))
        return;
    char own_uids[48];
    char own_gids[48];
    (void)snprintf(own_uids, sizeof own_uids, "%u\t%u\t%u\t", user->uid, user->uid, user->uid);
    (void)snprintf(own_gids, sizeof own_gids, "%u\t%u\t%u\t", user->gid, user->gid, user->gid);
    if (strncmp(text_string(&uids), own_uids, strlen(own_uids)) == 0 &&
        strncmp(text_string(&gids), own_gids, strlen(own_gids)) == 0) {
        draft->why = "The task has the caller's ids, but may not be inspected: it is not dumpable "
                     "(as after a change of ids, or in ssh-agent), or it has capabilities that "
                     "the caller lacks.";
    } else if (user->root || (user->uid != 0 && user->uid == geteuid())) {
        draft_quote(draft, "its real uid is %.*s and its real gid %.*s",
                    (int)strcspn(uids.data, "\t"), uids.data, (int)strcspn(gids.data, "\t"),
                    gids.data);
    }
}

static void explain_other_owner(const struct attempt *attempt, struct findings *findings)
{
    const struct credentials *user = attempt->prober->user;
    SCOPED_DRAFT draft = {
        .cause = "not-your-process",
        .certainty = CERTAINTY_CONFIRMED,
        .why = "Counting a task takes the right to inspect it: all its user and group ids must be "
               "the caller's.",
        .fix = "Make the event as the task's owner or as root. No sysctl changes this.",
        .source = "perf_check_permission in kernel/events/core.c; ptrace(2), PTRACE_MODE_READ",
    };
    draft_quote(&draft, "a dummy event opens for uid %u gid %u on itself, but not on task %d",
                user->uid, user->gid, attempt->pid);
    compare_ids(attempt, &draft);
    draft_file(&draft, findings);
}

/* Finds the least that is denied: any event, any event on this target, or kernel mode. */
static bool explain_by_probing(const struct attempt *attempt, const struct failure *failure,
                               struct findings *findings)
{
    int on_self = -experiment_try_dummy(attempt, false, true);
    if (on_self == EACCES && !attempt->prober->user->root && explain_total_ban(attempt, findings))
        return true;
    if (is_denial(on_self)) {
        /* Either may answer EACCES, and neither shows that it was the one. */
        bool module = on_self == EACCES && explain_security_module(attempt, findings);
        return explain_seccomp(attempt, on_self, findings) || module;
    }
    if (on_self)
        return false;
    if (experiment_try_dummy(attempt, false, false) == -EACCES) {
        if (!target_kind_is_task(attempt->kind))
            return explain_whole_cpus(attempt, findings);
        explain_other_owner(attempt, findings);
        return true;
    }
    return failure->error == EACCES && any_member(attempt->spec, counts_kernel_mode) &&
           experiment_try_dummy(attempt, true, true) == -EACCES &&
           explain_kernel_mode(attempt, failure, findings);
}

static bool explain_from_record(const struct attempt *attempt, const struct failure *failure,
                                struct findings *findings)
{
    if (failure->error != EACCES)
        return false;
    if (explain_total_ban(attempt, findings))
        return true;
    if (!target_kind_is_task(attempt->kind))
        return explain_whole_cpus(attempt, findings);
    return any_member(attempt->spec, counts_kernel_mode) &&
           explain_kernel_mode(attempt, failure, findings);
}

bool explain_access(const struct attempt *attempt, const struct failure *failure,
                    struct findings *findings)
{
    if (failure->error == ENOSYS)
        return explain_missing_call(attempt, findings);
    if (!is_denial(failure->error))
        return false;
    if (attempt->prober ? explain_by_probing(attempt, failure, findings)
                        : explain_from_record(attempt, failure, findings))
        return true;
    if (failure->error == EACCES)
        return explain_security_module(attempt, findings);
    return attempt->spec && explain_tracing(attempt, failure, findings);
}

void note_user_only(const struct attempt *attempt, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "user-only",
        .certainty = CERTAINTY_NOTE,
        .why = "The kernel does not let this user count kernel mode, so only user mode is counted.",
        .fix = "For both modes, make the event as root, or have root run: sysctl "
               "kernel.perf_event_paranoid=1. To ask for user mode alone, add :u.",
        .source = PARANOID_SOURCE,
    };
    if (any_member(attempt->spec, is_clock))
        draft.why = "The kernel does not let this user count kernel mode, so only user mode is "
                    "counted and sampled. A clock's count covers both modes all the same.";
    draft_quote(&draft, "with kernel mode it gave EACCES");
    quote_sysctl(attempt->host, "perf_event_paranoid", &draft);
    draft_file(&draft, findings);
}

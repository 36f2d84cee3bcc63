/* Something has run out or gone away. None of this needs a descriptor to be told. */
#include "refusals.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

/* A recorded host does not tell the limits of the process that was refused. */
static void quote_limit(const struct attempt *attempt, unsigned resource, const char *name,
                        struct draft *draft)
{
    struct rlimit limit;
    if (host_is_live(attempt->host) && !getrlimit(resource, &limit) &&
        limit.rlim_cur != RLIM_INFINITY)
        draft_quote(draft, "%s of pmufs is %llu", name, (unsigned long long)limit.rlim_cur);
}

static bool over_quota(const struct attempt *attempt, const struct failure *failure,
                       struct draft *draft)
{
    const struct quota *quota = &quotas[failure->resource];
    struct account *account = attempt->prober ? account_of(attempt->prober->user) : NULL;
    draft_quote(draft, "%s is %zu", quota->option, quota->limit);
    if (account)
        draft_quote(draft, "uid %u has %zu %s", attempt->prober->user->uid,
                    account_used(account, failure->resource), quota->what);
    if (failure->resource == RESOURCE_DESCRIPTORS && failure->descriptors)
        draft_quote(draft, "the event needs %zu", failure->descriptors);
    /* How much the others hold is not this user's to know. */
    if (account &&
        account_used(account, failure->resource) + account_available(account, failure->resource) <
            quota->limit) {
        draft_quote(draft, "a user also gets no more than half of what other users have left");
        draft_advise(draft, "Remove events that you no longer need, or have root start pmufs with "
                            "a higher limit on descriptors.");
    } else {
        draft_advise(draft,
                     "Remove events or close files that you no longer need, or have root mount "
                     "with a larger -o %s=N.",
                     quota->option);
    }
    return true;
}

static bool out_of_descriptors(const struct attempt *attempt, const struct failure *failure,
                               struct draft *draft)
{
    quote_limit(attempt, RLIMIT_NOFILE, "RLIMIT_NOFILE", draft);
    if (attempt->kind == TARGET_CGROUP && failure->step == STEP_ATTACH)
        draft_advise(draft, "Watching a cgroup also counts against fs.inotify.max_user_instances.");
    if (failure->descriptors)
        draft_quote(draft, "the event needs %zu", failure->descriptors);
    return true;
}

static bool out_of_locked_memory(const struct attempt *attempt, const struct failure *failure,
                                 struct draft *draft)
{
    (void)failure;
    quote_sysctl(attempt->host, "perf_event_mlock_kb", draft);
    quote_limit(attempt, RLIMIT_MEMLOCK, "RLIMIT_MEMLOCK", draft);
    return true;
}

static bool task_is_gone(const struct attempt *attempt, const struct failure *failure,
                         struct draft *draft)
{
    (void)failure;
    SCOPED_TEXT status = {0};
    SCOPED_TEXT state = {0};
    if (!attempt->pid)
        return target_kind_is_task(attempt->kind);
    int result = host_read(attempt->host, &status, "proc/%d/status", attempt->pid);
    if (result == -ENOENT)
        draft_quote(draft, "/proc/%d does not exist", attempt->pid);
    else if (host_field(text_string(&status), "State", &state) && *text_string(&state) == 'Z')
        draft_quote(draft, "task %d is a zombie", attempt->pid);
    return true;
}

static bool cpu_is_offline(const struct attempt *attempt, const struct failure *failure,
                           struct draft *draft)
{
    SCOPED_TEXT list = {0};
    struct cpu_list online = {0};
    if (failure->cpu < 0 || host_read(attempt->host, &list, "sys/devices/system/cpu/online") ||
        cpu_list_parse(&online, text_string(&list)))
        return false;
    bool offline = !cpu_list_has(&online, failure->cpu);
    cpu_list_free(&online);
    draft_quote(draft, "CPU %d is not among those online, %s", failure->cpu, text_string(&list));
    draft_advise(draft,
                 "Choose another CPU, or run as root: echo 1 "
                 ">/sys/devices/system/cpu/cpu%d/online",
                 failure->cpu);
    return offline;
}

static bool cpu_is_not_the_events(const struct attempt *attempt, const struct failure *failure,
                                  struct draft *draft)
{
    const struct spec *spec = attempt->spec;
    if (!spec || failure->cpu < 0)
        return false;
    for (size_t i = 0; i < spec->variant_count; i++)
        if (!spec->variants[i].cpus.count || cpu_list_has(&spec->variants[i].cpus, failure->cpu))
            return false;
    const struct variant *first = spec->variants;
    SCOPED_TEXT list = {0};
    if (first->pmu && !host_read(attempt->host, &list, HOST_PMUS "/%s/%s", first->pmu,
                                 spec->uncore ? "cpumask" : "cpus"))
        draft_quote(draft, "%s has CPUs %s, not %d", first->pmu, text_string(&list), failure->cpu);
    draft_advise(draft, "Make the event in system/, or on one of its own CPUs, such as cpu/%d/.",
                 first->cpus.cpus[0]);
    return true;
}

static bool is_of_cgroup(const struct attempt *attempt, const struct failure *failure,
                         struct draft *draft)
{
    (void)failure;
    (void)draft;
    return attempt->kind == TARGET_CGROUP;
}

/* ENOENT also means that there is no such event; a dummy event tells which. */
static bool cgroup_is_unusable(const struct attempt *attempt, const struct failure *failure,
                               struct draft *draft)
{
    if (attempt->kind != TARGET_CGROUP || !attempt->prober)
        return false;
    draft_quote(draft, "so does a dummy event in this cgroup");
    return experiment_try_dummy(attempt, false, false) == -failure->error;
}

static bool perf_is_in_cgroup_v1(const struct attempt *attempt, const struct failure *failure,
                                 struct draft *draft)
{
    static const char row[] = "\nperf_event\t";
    SCOPED_TEXT table = {0};
    if (attempt->kind != TARGET_CGROUP || host_read(attempt->host, &table, "proc/cgroups"))
        return false;
    const char *found = strstr(text_string(&table), row);
    long hierarchy = found ? strtol(found + strlen(row), NULL, 10) : 0;
    if (!hierarchy || !cgroup_is_unusable(attempt, failure, draft))
        return false;
    draft_quote(draft, "/proc/cgroups has perf_event in hierarchy %ld", hierarchy);
    return true;
}

#define ANY_STEP (-1)

#define CGROUP_UNUSABLE                                                                            \
    {                                                                                              \
        .cause = "cgroup-unusable",                                                                \
        .why =                                                                                     \
            "The cgroup has been removed, or the kernel cannot count by cgroup v2: it lacks "      \
            "CONFIG_CGROUP_PERF, or nothing has yet enabled a controller below the top cgroup.",   \
        .fix = "If the cgroup still exists, write +pids to the top cgroup.subtree_control.",       \
        .source = "perf_cgroup_connect in kernel/events/core.c",                                   \
    }

/* The first row that holds is the cause. An error of 0 stands for any. */
static const struct shortage {
    int step;
    int error;
    bool (*holds)(const struct attempt *attempt, const struct failure *failure,
                  struct draft *draft);
    struct draft draft;
} shortages[] = {
    {STEP_QUOTA,
     0,
     over_quota,
     {
         .cause = "quota",
         .why = "This would take the user over a quota. Quotas keep a shared mount usable for all.",
         .source = "pmufs(8)",
     }},
    {ANY_STEP,
     EMFILE,
     out_of_descriptors,
     {
         .cause = "fd-limit",
         .why = "pmufs has no descriptor left. An event takes one for each member on each thread "
                "or CPU, and for each pair of thread and CPU if it samples.",
         .fix = "rmdir events that are no longer needed, or start pmufs with a higher hard limit: "
                "ulimit -Hn, or LimitNOFILE= in its systemd unit.",
         .source = "RLIMIT_NOFILE in getrlimit(2)",
     }},
    {ANY_STEP,
     ENFILE,
     NULL,
     {
         .cause = "fd-limit",
         .why = "The whole machine has reached its limit of open files.",
         .fix = "Close files or remove events, or raise fs.file-max with sysctl as root.",
         .source = "file-max in proc(5)",
     }},
    {STEP_MAP,
     EPERM,
     out_of_locked_memory,
     {
         .cause = "memlock-limit",
         .why = "Sample buffers are locked memory, and pmufs may lock no more. Its user may have "
                "perf_event_mlock_kb for each CPU, and RLIMIT_MEMLOCK bytes beyond that.",
         .fix = "rmdir other events that sample, start pmufs with a higher ulimit -l or with "
                "CAP_IPC_LOCK, or raise kernel.perf_event_mlock_kb with sysctl as root.",
         .source = "perf_mmap in kernel/events/core.c",
     }},
    {ANY_STEP,
     ENOMEM,
     NULL,
     {
         .cause = "no-memory",
         .why = "pmufs or the kernel could not get the memory for this event.",
         .fix = "Remove events, free some memory or raise the memory limit of pmufs, and try "
                "again.",
         .source = "pmufs",
     }},
    {STEP_HELPER,
     0,
     NULL,
     {
         .cause = "helper-failed",
         .why = "pmufs opens a user's events in a process with that user's rights. That process "
                "could not be started, or was stopped or killed.",
         .fix = "Try again. If it lasts, check the process limits of the user and of pmufs "
                "(ulimit -u, TasksMax=), and that pmufs has CAP_SETUID and CAP_SETGID. "
                "If no pmufs-helper process is left, restart pmufs.",
         .source = "pmufs(8)",
     }},
    {ANY_STEP,
     ESRCH,
     task_is_gone,
     {
         .cause = "target-exited",
         .why = "The task has exited. One that its parent has not yet waited for is still listed, "
                "but cannot be counted.",
         .fix = "Make the event while the task runs. For a short command, make it with :onexec in "
                "the shell that then execs the command.",
         .source = "find_lively_task_by_vpid and find_get_context in kernel/events/core.c",
     }},
    {STEP_OPEN,
     ECHILD,
     NULL,
     {
         .cause = "group-raced",
         .why = "At every try, the target started a task between the opens of two members. That "
                "task has only part of the group, which then cannot be read.",
         .fix = "Try again, use fewer members or single events, or count the target's cgroup.",
         .source = "__perf_read_group_add in kernel/events/core.c",
     }},
    {ANY_STEP,
     ENODEV,
     cpu_is_offline,
     {
         .cause = "cpu-offline",
         .why = "The kernel opens no event on a CPU that is offline.",
         .source = "perf_event_open in kernel/events/core.c",
     }},
    {ANY_STEP,
     ENODEV,
     cpu_is_not_the_events,
     {
         .cause = "wrong-cpu",
         .why = "The event's PMU does not serve this CPU. A core PMU of a hybrid machine has the "
                "CPUs of one type, and an uncore unit is read through one CPU of each socket.",
         .source = "the PMU's cpus or cpumask file in /" HOST_PMUS,
     }},
    {STEP_ATTACH,
     ENOSPC,
     is_of_cgroup,
     {
         .cause = "watch-limit",
         .why = "pmufs watches a cgroup to see it removed and made again, and its user may have no "
                "more inotify watches.",
         .fix = "Raise fs.inotify.max_user_watches with sysctl as root.",
         .source = "inotify(7)",
     }},
    {STEP_ATTACH, ENOENT, is_of_cgroup, CGROUP_UNUSABLE},
    {STEP_OPEN,
     ENOENT,
     perf_is_in_cgroup_v1,
     {
         .cause = "cgroup-v1",
         .why = "The kernel counts by one cgroup hierarchy only, and here that is a v1 one, as "
                "systemd sets up a hybrid host.",
         .fix = "Boot with cgroup_no_v1=perf_event, or with systemd.unified_cgroup_hierarchy=1. "
                "Until then, count the service's processes.",
         .source = "perf_cgroup_connect in kernel/events/core.c",
     }},
    {STEP_OPEN, ENOENT, cgroup_is_unusable, CGROUP_UNUSABLE},
    {STEP_OPEN, EBADF, cgroup_is_unusable, CGROUP_UNUSABLE},
};

bool explain_resources(const struct attempt *attempt, const struct failure *failure,
                       struct findings *findings)
{
    static const char *const step_names[] = {
        [STEP_OPEN] = "perf_event_open",      [STEP_MAP] = "mapping a sample buffer",
        [STEP_ATTACH] = "finding the target", [STEP_HELPER] = "the helper process",
        [STEP_QUOTA] = "the request",         [STEP_OTHER] = "setting up the event",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(shortages); i++) {
        const struct shortage *row = &shortages[i];
        if ((row->step != ANY_STEP && row->step != (int)failure->step) ||
            (row->error && row->error != failure->error))
            continue;
        SCOPED_DRAFT draft = row->draft;
        draft.certainty = certainty_of(attempt);
        draft_quote(&draft, "%s gave %s", step_names[failure->step], errno_name(failure->error));
        if (!row->holds || row->holds(attempt, failure, &draft)) {
            draft_file(&draft, findings);
            return true;
        }
    }
    return false;
}

/* Refusals on a host tree whose kernel is played by a function. */
#include "scenario.h"

/* Returns the errno for one member, given the spec's earlier ones. */
typedef int kernel(const struct perf_event_attr *attrs, size_t member, bool on_self);

static int takes_all(const struct perf_event_attr *attrs, size_t member, bool on_self)
{
    (void)attrs, (void)member, (void)on_self;
    return 0;
}

#define KERNEL_THAT(name, refuses, error)                                                          \
    static int name(const struct perf_event_attr *attrs, size_t member, bool on_self)              \
    {                                                                                              \
        const struct perf_event_attr *attr = &attrs[member];                                       \
        (void)attr, (void)on_self;                                                                 \
        return (refuses) ? (error) : 0;                                                            \
    }

KERNEL_THAT(has_level_1, attr->precise_ip > 1, EOPNOTSUPP)
KERNEL_THAT(has_no_precision, attr->precise_ip, EOPNOTSUPP)
KERNEL_THAT(has_no_interrupt, attr->sample_period, EOPNOTSUPP)
KERNEL_THAT(has_no_filter, attr->exclude_kernel, EINVAL)
KERNEL_THAT(has_no_cache_events, attr->type == PERF_TYPE_HW_CACHE, ENOENT)
KERNEL_THAT(has_two_counters, member >= 2 && attr->type == PERF_TYPE_RAW, EINVAL)
KERNEL_THAT(rejects_r3, attr->config == 3, EINVAL)
KERNEL_THAT(rejects_hardware, attr->type != PERF_TYPE_SOFTWARE, EINVAL)
KERNEL_THAT(has_no_pmu, attr->type != PERF_TYPE_SOFTWARE, ENOENT)
KERNEL_THAT(limits_rate, attr->freq && attr->sample_freq > 100000, EINVAL)
KERNEL_THAT(denies_kernel_mode, !attr->exclude_kernel, EACCES)
KERNEL_THAT(denies_target, !on_self, EACCES)
KERNEL_THAT(denies_all, true, EACCES)
KERNEL_THAT(filters_call, true, EPERM)
KERNEL_THAT(denies_tracepoints, attr->type == PERF_TYPE_TRACEPOINT, EPERM)
KERNEL_THAT(lost_cgroup, !on_self, ENOENT)

struct experiment {
    const char *title;
    const char *tree;
    const char *event; /* NULL if the target is refused */
    kernel *kernel;
    const char *causes;
    const char *words;
    const char *secret; /* must not appear */
    struct edit edits[EDIT_LIMIT];
    struct failure failure; /* unless it has an error, the kernel's answer to the event */
    enum target_kind kind;
    bool root;
};

struct bench {
    kernel *kernel;
    size_t refused_member;
    size_t tracepoints_opened;
};

static int try_open(void *context, const struct spec *spec, bool on_self)
{
    struct bench *bench = context;
    const struct perf_event_attr *attrs = spec->variants[0].attrs;
    for (size_t i = 0; i < spec->member_count; i++) {
        int error = bench->kernel(attrs, i, on_self);
        bench->refused_member = i;
        if (error)
            return -error;
        bench->tracepoints_opened += attrs[i].type == PERF_TYPE_TRACEPOINT;
    }
    return 0;
}

static void check_experiment(void **state)
{
    const struct experiment *row = *state;
    struct bench bench = {.kernel = row->kernel};
    struct credentials user = {.uid = row->root ? 0 : 54321, .gid = 54321, .root = row->root};
    struct prober prober = {.try_open = try_open, .context = &bench, .user = &user};
    struct host *host = tree_open(row->tree, row->edits);
    struct findings findings = {0};
    struct spec *spec = NULL;
    struct failure failure = row->failure;
    if (row->event)
        assert_int_equal(spec_resolve(host, row->event, row->kind, &spec, &findings), 0);
    findings_free(&findings);
    if (spec && !failure.error) {
        failure.error = -try_open(&bench, spec, false);
        failure.member = bench.refused_member;
        failure.cpu = -1;
    }
    assert_int_not_equal(failure.error, 0);

    pid_t pid = target_kind_is_task(row->kind) ? 77 : 0;
    diagnose_failure(&(struct attempt){host, &prober, spec, row->kind, pid}, &failure, &findings);
    spec_free(spec);
    tree_close(host);
    assert_findings(&findings, row->causes, row->words);
    assert_int_equal(bench.tracepoints_opened, 0);
    SCOPED_TEXT blocks = {0};
    findings_write_blocks(&findings, &blocks);
    if (row->secret)
        assert_null(strstr(text_string(&blocks), row->secret));
    findings_free(&findings);
}

#define TRY(title_, tree_, event_, kernel_, ...)                                                   \
    {                                                                                              \
        .title = title_, .tree = tree_, .event = event_, .kernel = kernel_, .causes = __VA_ARGS__  \
    }
#define A57 "cortex-a57"
#define SNB "sandy-bridge"
#define OPENS(name) "This opens here: " name "\n"
#define CONFIRMED "certainty: confirmed"
#define TRACEPOINT                                                                                 \
    {                                                                                              \
        "sys/kernel/tracing/events/ftrace/function/id", "1"                                        \
    }

static const struct experiment changed_names[] = {
    TRY("lower precision", A57, "cycles:uppp:freq=99:tag=a", has_level_1, "precise-level",
        OPENS("cycles:u:freq=99:tag=a:p")),
    TRY("no precision", A57, "cycles:PRECISE=2:freq=99", has_no_precision, "precise-level",
        OPENS("cycles:freq=99")),
    TRY("no sampling", A57, "cycles:period=9:stack:u", has_no_interrupt, "unsupported-modifier",
        OPENS("cycles:u")),
    TRY("both modes", A57, "cycles:u", has_no_filter, "unsupported-modifier", OPENS("cycles")),
    TRY("user mode", A57, "cycles:uk", denies_kernel_mode, "paranoid", OPENS("cycles:u")),
    TRY("user mode for a group", A57, "cycles:k+r8:k:stopped", denies_kernel_mode, "paranoid",
        OPENS("cycles:u+r8:u:stopped")),
    TRY("no user mode that reads 0", A57, "cs", denies_kernel_mode, "paranoid", "always read 0",
        ":u"),
    TRY("no user mode on msr", SNB, "msr::tsc", denies_kernel_mode, "paranoid", "cannot leave out",
        ":u"),
    TRY("a member", A57, "r8+cycles:freq=100001:onexec", limits_rate, "sample-rate",
        OPENS("r8+cycles:freq=100000:onexec")),
    TRY("two members", A57, "r8:freq=100001+cycles:freq=100002", limits_rate, "sample-rate",
        OPENS("r8:freq=100000")),
    TRY("an erratum confirmed", SNB, "cycles:p:freq=99", has_no_precision, "snb-pebs-microcode",
        CONFIRMED),
    TRY("no sysfs", SNB, "r3c", has_no_pmu, "no-pmu", "even cycles", .edits = {{"sys", NULL}}),
    TRY("a generic name", A57, "LLC-loads", has_no_cache_events, "generic-unmapped",
        "cycles opens"),
    TRY("nothing helps", A57, "cycles:upp:freq=99", rejects_hardware, "unknown",
        "type 0 config 0x0", "opens"),
    TRY("a tracepoint is not reopened", A57, "ftrace:function:freq=100001", limits_rate,
        "sample-rate", "Try: ftrace:function:freq=100000", .edits = {TRACEPOINT}),
};

static const struct experiment groups[] = {
    TRY("the largest part", A57, "r1+r2+r3+cs+r4+cycles", has_two_counters, "group-too-large",
        "Count r3+r4 apart. This part fits: r1+r2+cs+cycles\n"),
    TRY("its sampling is not blamed", A57, "r1+r2+r3:freq=99", has_two_counters, "group-too-large",
        CONFIRMED),
    TRY("a member that fails alone too", A57, "r1+r2+r3", rejects_r3, "unknown"),
};

#define STATUS(uid)                                                                                \
    {                                                                                              \
        "proc/77/status", "State:\tS\nUid:\t" #uid "\t" #uid "\t" #uid "\t" #uid                   \
                          "\nGid:\t54321\t54321\t54321\t54321"                                     \
    }
#define SECCOMP(mode)                                                                              \
    {                                                                                              \
        "proc/self/status", "Seccomp:\t" #mode "\nSeccomp_filters:\t2"                             \
    }
#define FAILED(...) .failure = {__VA_ARGS__}

static const struct experiment rights[] = {
    TRY("another's task", A57, NULL, denies_target, "not-your-process", "uid 54321", "4242",
        {STATUS(4242)}, FAILED(.error = EACCES)),
    TRY("not dumpable", A57, NULL, denies_target, "not-your-process", "not dumpable",
        .edits = {STATUS(54321)}, FAILED(.error = EACCES)),
    TRY("whole CPUs", A57, NULL, denies_target, "paranoid", "paranoid=0", .kind = TARGET_CPU,
        FAILED(.error = EACCES)),
    TRY("Debian's level 3", A57, NULL, denies_all, "paranoid", "CAP_PERFMON is not enough",
        .edits = {PARANOID(3)}, FAILED(.error = EACCES)),
    TRY("level 3, whole CPUs", A57, NULL, denies_all, "paranoid", "paranoid=0",
        .edits = {PARANOID(3)}, .kind = TARGET_SYSTEM, FAILED(.error = EACCES)),
    TRY("mainline's level 3", A57, NULL, denies_target, "not-your-process", .edits = {PARANOID(3)},
        FAILED(.error = EACCES)),
    TRY("root is above level 3", A57, "cs", denies_all, "unknown", .edits = {PARANOID(3)},
        .root = true),
    TRY("seccomp", A57, NULL, filters_call, "seccomp", CONFIRMED, .edits = {SECCOMP(2)},
        FAILED(.error = EPERM)),
    TRY("seccomp or SELinux", A57, "cs", denies_all, "security-module seccomp",
        .edits = {SECCOMP(2), {"sys/fs/selinux/enforce", "1"}}),
    TRY("EPERM with no filter", A57, "cs", filters_call, "unknown", .edits = {SECCOMP(0)}),
    TRY("a filter that lets it through", A57, NULL, denies_target, "not-your-process",
        .edits = {SECCOMP(2)}, FAILED(.error = EACCES)),
    TRY("function tracing", A57, "ftrace:function", denies_tracepoints, "paranoid", "paranoid=-1",
        .edits = {TRACEPOINT}),
    TRY("paranoid hides no PMU", SNB, "cycles:k", denies_kernel_mode, "paranoid no-pmu",
        .edits = {PMU_FILE("cpu", NULL)}),
    TRY("the log for root", SNB, "cycles", has_no_pmu, "no-pmu", "due to virtualization",
        .edits = {PMU_FILE("cpu", NULL), LOG("due to virtualization, using software events only.")},
        .root = true),
    TRY("no log for others", SNB, "cycles", has_no_pmu, "no-pmu", CONFIRMED, "kernel log",
        {PMU_FILE("cpu", NULL), LOG("BIOS has corrupted hw-PMU\nsoftware events only.")}),
};

static const struct experiment shortages[] = {
    TRY("quota", A57, NULL, takes_all, "quota",
        "max_descriptors is 16384; uid 54321 has 0 descriptors; the event needs 20000",
        FAILED(.error = EDQUOT, .step = STEP_QUOTA, .resource = RESOURCE_DESCRIPTORS,
               .descriptors = 20000)),
    TRY("descriptors", A57, "cs", takes_all, "fd-limit", "needs 9",
        FAILED(.error = EMFILE, .descriptors = 9)),
    TRY("descriptors for the helper", A57, NULL, takes_all, "fd-limit",
        FAILED(.error = EMFILE, .step = STEP_HELPER)),
    TRY("the file table", A57, "cs", takes_all, "fd-limit", "fs.file-max", FAILED(.error = ENFILE)),
    TRY("locked memory", A57, "cs:period=1", takes_all, "memlock-limit",
        "perf_event_mlock_kb is 516", FAILED(.error = EPERM, .step = STEP_MAP)),
    TRY("memory", A57, NULL, takes_all, "no-memory", FAILED(.error = ENOMEM, .step = STEP_OTHER)),
    TRY("helper", A57, NULL, takes_all, "helper-failed", "gave EAGAIN",
        FAILED(.error = EAGAIN, .step = STEP_HELPER)),
    TRY("gone", A57, "cs", takes_all, "target-exited", "/proc/77 does not exist",
        FAILED(.error = ESRCH, .step = STEP_ATTACH)),
    TRY("clones", A57, "cs+faults", takes_all, "group-raced", FAILED(.error = ECHILD, .member = 1)),
    TRY("zombie", A57, "cs", takes_all, "target-exited", "zombie",
        .edits = {{"proc/77/status", "State:\tZ (zombie)"}}, FAILED(.error = ESRCH)),
    TRY("offline", A57, "cs", takes_all, "cpu-offline", "cpu4/online", .kind = TARGET_CPU,
        FAILED(.error = ENODEV, .cpu = 4)),
    TRY("online", A57, "cs", takes_all, "unknown", .kind = TARGET_CPU,
        FAILED(.error = ENODEV, .cpu = 3)),
    TRY("cgroup", A57, "cs", lost_cgroup, "cgroup-unusable", .kind = TARGET_CGROUP),
    TRY("perf_event in cgroup v1", A57, "cs", lost_cgroup, "cgroup-v1", "in hierarchy 7",
        .edits = {{"proc/cgroups", "pids\t0\t1\t1\nperf_event\t7\t1\t1"}}, .kind = TARGET_CGROUP),
    TRY("others in cgroup v1", A57, "cs", lost_cgroup, "cgroup-unusable",
        .edits = {{"proc/cgroups", "pids\t7\t1\t1\nperf_event\t0\t1\t1"}}, .kind = TARGET_CGROUP),
    TRY("a sound cgroup", A57, "LLC-loads", has_no_cache_events, "generic-unmapped",
        .kind = TARGET_CGROUP),
    TRY("another core type", "alder-lake", "cpu_atom::event=1", takes_all, "wrong-cpu",
        "CPUs 16-23, not 3", .kind = TARGET_CPU, FAILED(.error = ENODEV, .cpu = 3)),
    TRY("outside the cpumask", "westmere-ex", "uncore_mbox::bbox_cmds_read", takes_all, "wrong-cpu",
        "CPUs 0,10, not 3", .kind = TARGET_CPU, FAILED(.error = ENODEV, .cpu = 3)),
    TRY("watches", A57, "cs", takes_all, "watch-limit", .kind = TARGET_CGROUP,
        FAILED(.error = ENOSPC, .step = STEP_ATTACH)),
    TRY("a removed cgroup", A57, NULL, takes_all, "cgroup-unusable", .kind = TARGET_CGROUP,
        FAILED(.error = ENOENT, .step = STEP_ATTACH)),
    TRY("the same core type", "alder-lake", "cpu_atom::event=1", takes_all, "unknown",
        .kind = TARGET_CPU, FAILED(.error = ENODEV, .cpu = 16)),
};

int main(void)
{
    return RUN_ROWS(changed_names, check_experiment) + RUN_ROWS(groups, check_experiment) +
           RUN_ROWS(rights, check_experiment) + RUN_ROWS(shortages, check_experiment);
}

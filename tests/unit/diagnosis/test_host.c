/* Reading a host's facts, from whole, partial and broken trees, and the `host` file. */
#include "host_facts.h"
#include "scenario.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char *const trees[] = {"ivy-bridge", "sandy-bridge", "westmere-ex", "sapphire-rapids",
                                    "alder-lake", "zen3",         "cortex-a57"};

struct report {
    const char *title;
    const char *tree;
    const char *words;
    const char *causes;
    struct edit edits[EDIT_LIMIT];
};

static void check_report(void **state)
{
    const struct report *row = *state;
    SCOPED_TEXT out = {0};
    SCOPED_TEXT causes = {0};
    struct host *host = tree_open(row->tree, row->edits);
    diagnose_host(host, NULL, &out);
    tree_close(host);
    assert_has(text_string(&out), row->words);
    for (const char *at = out.data; (at = strstr(at, "\ncause:"));) {
        at += strlen("\ncause:");
        text_add_bytes(&causes, at, strcspn(at, "\n"));
    }
    if (row->causes)
        assert_string_equal(text_string(&causes) + (causes.length > 0), row->causes);
}

#define REPORT(title_, tree_, words_, ...)                                                         \
    {                                                                                              \
        .title = title_, .tree = tree_, .words = words_, .causes = __VA_ARGS__                     \
    }

static const struct report reports[] = {
    REPORT("Ivy Bridge", "ivy-bridge",
           "microcode: 0x1b\ncpus_online: 0-7\nsmt: yes\nhypervisor: no\nkernel: 3.16.0-4-amd64\n",
           "intel-bv98 intel-ht-leak"),
    REPORT("Sandy Bridge", "sandy-bridge", "max_precise: 0\n", "intel-ht-leak snb-pebs-microcode"),
    REPORT("Westmere-EX", "westmere-ex", "uncore_cbox_* (10), uncore_mbox_* (2)", ""),
    REPORT("Alder Lake", "alder-lake", "core_pmus: cpu_atom, cpu_core\n",
           "libpfm-unknown-cpu intel-listed-erratum intel-pdist intel-counter-0"),
    REPORT("Zen 3", "zen3", "cpu: AuthenticAMD family 25 model 1 stepping 1\n", "amd-1197"),
    REPORT("Arm", "cortex-a57", "cpu: Arm implementer 0x41 part 0xd07 r1p3\n", ""),
    REPORT("no PMU", "ivy-bridge", "core_pmus: none\n", "no-pmu", {PMU_FILE("cpu", NULL)}),
    REPORT("firmware", "westmere-ex", "MSR 186", "firmware-counters",
           {LOG("the BIOS has corrupted hw-PMU resources (MSR 186 is 43003c)")}),
    REPORT("an empty tree", NULL, "cpu: unknown CPU\ncpu_name: unknown\nmicrocode: unknown\n", ""),
    REPORT("CRLF", NULL, "cpu: GenuineIntel family 6 model 58\n", "intel-bv98",
           {{"proc/cpuinfo", "vendor_id : GenuineIntel\r\ncpu family : 6\r\nmodel : 58\r"},
            KERNEL("3.16\r")}),
    REPORT("model name is not model", NULL, "cpu: unknown CPU\ncpu_name: 58\n", "",
           {{"proc/cpuinfo", "vendor_id: GenuineIntel\ncpu family: 6\nmodel name: 58"}}),
    REPORT("a model that overflows", NULL, "cpu: unknown CPU\n", "",
           {INTEL(4294967354, 1, ""), KERNEL("3.16")}),
    REPORT("text stays text", NULL, "kernel: 1\\ncause: x\\x1b\n", "", {KERNEL("1\ncause: x\x1b")}),
};

static void a_fifo_or_directory_is_an_unknown_fact(void **state)
{
    (void)state;
    struct host *first = tree_open(NULL, (struct edit[]){SYSCTL("osrelease/x", ""), {0}});
    SCOPED_TEXT path = {0};
    text_printf(&path, "%s/proc/cpuinfo", host_copy_root());
    assert_int_equal(mkfifo(text_string(&path), 0600), 0);
    struct host *host = NULL;
    assert_int_equal(host_open(host_copy_root(), &host), 0);
    assert_true(host_facts(host)->cpu.model == HOST_UNKNOWN);
    assert_true(host_facts(host)->kernel == HOST_UNKNOWN);
    host_close(host);
    tree_close(first);
}

static void the_descriptor_limit_is_told_with_no_descriptor(void **state)
{
    (void)state;
    struct host *host = NULL;
    struct findings findings = {0};
    struct rlimit limit;
    assert_int_equal(host_open(NULL, &host), 0);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max}), 0);
    diagnose_failure(&(struct attempt){.host = host}, &(struct failure){.error = EMFILE},
                     &findings);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_findings(&findings, "fd-limit", "RLIMIT_NOFILE of pmufs is 0\n");
    findings_free(&findings);
    host_close(host);
}

#define PICK(list) ((list)[(size_t)nrand48(seed) % ARRAY_LENGTH(list)])

static void predict_anything(const struct host *host, unsigned short seed[3])
{
    static const char *const events[] = {
        "cycles:ppp:freq=99999999",   "r81d0",      "r1cd:period=3",
        "r1+r2+r3+r4+r5+r6+r7+r8+r9", "r400+r8000", "mem:0x1001:w",
        "msr::tsc:period=1",          "ref-cycles", "branch-misses:u",
    };
    static const int errors[] = {0, 0, EINVAL, EOPNOTSUPP, ENOENT, EACCES, EPERM, ENODEV, ENOSYS};
    struct findings findings = {0};
    struct spec *spec = NULL;
    int error = -spec_resolve(host, PICK(events), TARGET_PROCESS, &spec, &findings);
    if (!error) {
        error = diagnose_predict(&(struct attempt){.host = host, .spec = spec}, PICK(errors),
                                 &findings);
        spec_free(spec);
    }
    assert_true(!error || findings.first);
    for (const struct finding *finding = findings.first; finding; finding = finding->next)
        assert_true(*finding->why && *finding->evidence && *finding->fix);
    findings_free(&findings);
}

static void every_refusal_on_a_broken_tree_has_a_finding(void **state)
{
    (void)state;
    static const char *const paths[] = {
        "proc",
        "proc/cpuinfo",
        "dmesg",
        "libpfm-pmus",
        "sys/devices/system/cpu/smt/active",
        (HOST_SYSCTLS "/osrelease"),
        (HOST_SYSCTLS "/perf_event_paranoid"),
        (HOST_SYSCTLS "/perf_event_max_sample_rate"),
        (HOST_PMUS "/cpu/type"),
        (HOST_PMUS "/cpu/caps/max_precise"),
        (HOST_PMUS "/cpu/events"),
    };
    static const char *const contents[] = {
        NULL,
        "",
        "-1",
        "0x",
        "\xff\xfe",
        "9223372036854775807",
        "-9223372036854775808",
        "99999999999999999999.1",
        "3.",
        ":",
        "generic registers:-5 PMU driver, 9223372036854775807",
        "%s%n",
        "flags:",
        "CPU implementer: 4294967295\nCPU part: 1\nCPU variant: 4294967295\nCPU revision: 1",
    };
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 150; round++) {
        /* From the last path down, so that no edit is below a file that another has made. */
        size_t first = (size_t)nrand48(seed) % (ARRAY_LENGTH(paths) - 1);
        size_t second = first + 1 + (size_t)nrand48(seed) % (ARRAY_LENGTH(paths) - first - 1);
        struct edit edits[] = {
            {paths[second], PICK(contents)}, {paths[first], PICK(contents)}, {0}};
        struct host *host = tree_open(PICK(trees), edits);
        SCOPED_TEXT out = {0};
        diagnose_host(host, NULL, &out);
        assert_has(text_string(&out), "\nnmi_watchdog: ");
        for (int i = 0; i < 10; i++)
            predict_anything(host, seed);
        tree_close(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fifo_or_directory_is_an_unknown_fact),
        cmocka_unit_test(the_descriptor_limit_is_told_with_no_descriptor),
        cmocka_unit_test(every_refusal_on_a_broken_tree_has_a_finding),
    };
    return RUN_ROWS(reports, check_report) + cmocka_run_group_tests(tests, NULL, NULL);
}

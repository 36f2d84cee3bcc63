/* Generic names, raw codes, breakpoints and tracepoints. */
#include "support.h"

#include <linux/hw_breakpoint.h>

static void generic_names_need_no_table(void **state)
{
    (void)state;
    use_empty_host();
    assert_encoding("cycles", PERF_TYPE_HARDWARE, 0, 0);
    assert_encoding("CPU-Cycles", PERF_TYPE_HARDWARE, 0, 0);
    assert_encoding("branch-misses", PERF_TYPE_HARDWARE, 5, 0);
    assert_encoding("ref-cycles", PERF_TYPE_HARDWARE, 9, 0);
    assert_encoding("cs", PERF_TYPE_SOFTWARE, 3, 0);
    assert_encoding("alignment-faults", PERF_TYPE_SOFTWARE, 7, 0);
    assert_encoding("perf::PERF_COUNT_SW_PAGE_FAULTS_MAJ", PERF_TYPE_SOFTWARE, 6, 0);
    assert_encoding("LLC-load-misses", PERF_TYPE_HW_CACHE, 0x10002, 0);
    assert_encoding("l1-dcache-stores", PERF_TYPE_HW_CACHE, 0x100, 0);
    assert_encoding("dTLB-prefetch-misses", PERF_TYPE_HW_CACHE, 0x10203, 0);
    assert_encoding("branch-loads", PERF_TYPE_HW_CACHE, 5, 0);
    assert_encoding("PERF_COUNT_HW_CACHE_L1D:WRITE:MISS:u", PERF_TYPE_HW_CACHE, 0x10100, 0);
    assert_refused("iTLB-stores", "unknown-event");
    assert_refused("LLC-", "unknown-event");
    assert_refused("LLC-loads-more", "unknown-event");
}

static void clocks_count_nanoseconds(void **state)
{
    (void)state;
    use_empty_host();
    assert_string_equal(resolve("task-clock")->members->unit, "ns");
    assert_string_equal(resolve("cpu-clock")->members->unit, "ns");
    assert_true(last_spec()->members->scale == 1);
    assert_null(resolve("page-faults")->members->unit);
}

static void white_space_around_a_name_is_ignored(void **state)
{
    (void)state;
    use_empty_host();
    assert_encoding(" page-faults:u\r\n", PERF_TYPE_SOFTWARE, 2, 0);
    assert_string_equal(last_spec()->name, " page-faults:u\r\n");
    assert_contains(assert_refused("page faults", "unknown-event")->why, "0x20");
    assert_contains(assert_refused("cycl\xc3\xa9s", "unknown-event")->why, "0xc3");
    assert_refused("", "unknown-event");
}

static void a_name_has_at_most_255_bytes(void **state)
{
    (void)state;
    use_empty_host();
    SCOPED_TEXT name = {0};
    text_printf(&name, "cs:tag=%0248d", 0);
    assert_int_equal(strlen(resolve(text_string(&name))->name), 255);
    text_add_char(&name, '0');
    assert_contains(assert_refused(text_string(&name), "unknown-event")->why, "255");
}

static void raw_codes(void **state)
{
    (void)state;
    use_empty_host();
    assert_encoding("r01c2", PERF_TYPE_RAW, 0x1c2, 0);
    assert_encoding("R0x1C2:u", PERF_TYPE_RAW, 0x1c2, 0);
    assert_encoding("rffffffffffffffff", PERF_TYPE_RAW, UINT64_MAX, 0);
    assert_refused("r10000000000000000", "bad-value");
    assert_refused("r", "unknown-event");
    assert_refused("r1g", "unknown-event");
}

static void assert_breakpoint(const char *name, uint64_t address, unsigned access, uint64_t length)
{
    const struct perf_event_attr *attr = attr_of(name);
    assert_int_equal(attr->type, PERF_TYPE_BREAKPOINT);
    assert_int_equal(attr->bp_addr, address);
    assert_int_equal(attr->bp_type, access);
    assert_int_equal(attr->bp_len, length);
}

static void breakpoints(void **state)
{
    (void)state;
    use_empty_host();
    assert_breakpoint("mem:0x404040:w", 0x404040, HW_BREAKPOINT_W, 4);
    assert_breakpoint("mem:0x404040:rw:len=8", 0x404040, HW_BREAKPOINT_RW, 8);
    assert_breakpoint("MEM:4096", 0x1000, HW_BREAKPOINT_RW, 4);
    assert_breakpoint("mem:0x1001:x:u", 0x1001, HW_BREAKPOINT_X, sizeof(long));
    assert_breakpoint("mem:0x1002:w", 0x1002, HW_BREAKPOINT_W, 2);
    assert_breakpoint("mem:0x1003:w", 0x1003, HW_BREAKPOINT_W, 1);
    assert_contains(assert_refused("mem:0000000000404040:w", "bad-value")->why, "0x in front");
    assert_refused("mem:", "bad-value");
    assert_refused("mem:0x10000000000000000", "bad-value");
    assert_refused("mem:0x1000:len=3", "bad-value");
    assert_refused("mem:0x1000:len=4:len=8", "bad-value");
    assert_refused("mem:0x1000:wx", "bad-value");
    assert_refused("mem:0x1000:W", "unsupported-modifier");
    assert_refused("mem:0x1000:write", "unsupported-modifier");
}

static void sampled_faults_and_breakpoints_give_their_address(void **state)
{
    (void)state;
    use_empty_host();
    assert_int_equal(attr_of("page-faults:period=1")->sample_type, PERF_SAMPLE_ADDR);
    assert_int_equal(attr_of("major-faults:freq=9")->sample_type, PERF_SAMPLE_ADDR);
    assert_int_equal(attr_of("mem:0x1000:w:period=1")->sample_type, PERF_SAMPLE_ADDR);
    assert_int_equal(attr_of("page-faults")->sample_type, 0);
    assert_int_equal(attr_of("cpu-clock:freq=99")->sample_type, 0);
}

static void tracepoints(void **state)
{
    (void)state;
    use_empty_host();
    put_tracepoints();
    assert_encoding("sched:sched_switch", PERF_TYPE_TRACEPOINT, 310, 0);
    assert_true(last_spec()->members->kernel_only);
    assert_encoding("SCHED:Sched_Wakeup:k:period=1", PERF_TYPE_TRACEPOINT, 312, 0);
    assert_false(resolve("syscalls:sys_enter_write")->members->kernel_only);
    assert_false(resolve("mine:probe")->members->kernel_only);
    assert_string_equal(last_spec()->members->resolved, "mine:Probe");
    assert_refused("sched:enable", "unknown-event");
}

static void tracepoints_are_found_under_debugfs(void **state)
{
    (void)state;
    use_empty_host();
    put_file("sys/kernel/debug/tracing/events/irq/softirq_entry/id", "7");
    assert_encoding("irq:softirq_entry", PERF_TYPE_TRACEPOINT, 7, 0);
    put_file("sys/kernel/debug/tracing/events/irq/softirq_entry/id", "seven");
    assert_refused("irq:softirq_entry", "broken-sysfs");
}

static void misspelt_tracepoints_get_the_real_name(void **state)
{
    (void)state;
    use_empty_host();
    put_tracepoints();
    const char *names[] = {"sched:sched_swich", "shed:sched_switch", "sched_switch", "sched:switch",
                           "syscalls:sched_switch"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        assert_contains(assert_refused(names[i], "unknown-event")->fix, "mean sched:sched_switch");
    assert_contains(assert_refused("kvm:kvm_exit", "unknown-event")->fix, "load its module");
    assert_contains(assert_refused("sched::sched_switch", "unknown-pmu")->fix,
                    "sched:sched_switch");
}

static void missing_tracefs_is_blamed_only_for_tracepoints(void **state)
{
    (void)state;
    use_empty_host();
    assert_refused("sched:sched_switch", "no-tracefs");
    assert_refused("myprobes:start", "libpfm-unknown-cpu");
    assert_int_equal(findings_find(last_findings(), "no-tracefs")->certainty, CERTAINTY_LIKELY);
    assert_refused("cycels:any", "unknown-event");
    assert_int_equal(findings_find(last_findings(), "no-tracefs")->certainty, CERTAINTY_NOTE);
    assert_refused("cycels:u", "unknown-event");
    assert_null(findings_find(last_findings(), "no-tracefs"));
    assert_refused("nosuchevent", "unknown-event");
    assert_null(findings_find(last_findings(), "no-tracefs"));
}

static void names_cannot_leave_their_directory(void **state)
{
    (void)state;
    use_empty_host();
    put_tracepoints();
    put_file("sys/kernel/id", "1");
    put_file("sys/kernel/tracing/events/id", "1");
    put_file("sys/kernel/tracing/events/sched/id", "1");
    put_file("sys/bus/event_source/type", "9");
    put_file(DEVICES "type", "9");
    put_file(DEVICES "msr/type", "9");
    put_file(DEVICES "msr/secret", "config=1");
    put_file(DEVICES "msr/events/tsc", "../secret=1");
    assert_refused("..:..", "unknown-event");
    assert_refused("sched:..", "unknown-event");
    assert_refused("sched:.", "unknown-event");
    assert_refused("..::config=1", "unknown-pmu");
    assert_refused(".::config=1", "unknown-pmu");
    assert_refused("::config=1", "unknown-pmu");
    assert_refused("msr::../secret", "unknown-event");
    assert_refused("msr::tsc", "broken-sysfs");
}

static void misspelt_generic_names_get_the_real_name(void **state)
{
    (void)state;
    use_empty_host();
    assert_contains(assert_refused("cycels", "unknown-event")->fix, "mean cycles?");
    assert_contains(assert_refused("page_faults", "unknown-event")->fix, "mean page-faults?");
    assert_contains(assert_refused("perf::instuctions", "unknown-event")->fix, "instructions");
    assert_contains(assert_refused("ipc", "unknown-event")->fix, "@ipc");
    assert_contains(assert_refused("cycles,cs", "unknown-event")->fix, "cycles+cs");
    assert_lacks(assert_refused("zzzzzzzz", "unknown-event")->fix, "did you mean");
}

static void assert_directory_name(const char *name, const char *expected)
{
    SCOPED_TEXT directory = {0};
    assert_int_equal(spec_directory_name(name, &directory), strcmp(name, expected) != 0);
    assert_string_equal(text_string(&directory), expected);
}

static void perfs_spellings_become_directory_names(void **state)
{
    (void)state;
    assert_directory_name("msr/tsc/", "msr::tsc");
    assert_directory_name("cpu/event=0x3c,umask=0/upp", "cpu::event=0x3c,umask=0:upp");
    assert_directory_name("cpu/event=0x3c,name=mine,period=9/",
                          "cpu::event=0x3c:tag=mine:period=9");
    assert_directory_name("cpu-clock/freq=99,call-graph=fp/", "cpu-clock:freq=99:stack");
    assert_directory_name("cycles/period=1000/u", "cycles:period=1000:u");
    assert_directory_name("mem:0x1000/8:w", "mem:0x1000:w:len=8");
    assert_directory_name("{cycles,instructions}:u", "cycles:u+instructions:u");
    assert_directory_name("{cpu/a=1,b=2/,mem:8/4,cs}", "cpu::a=1,b=2+mem:8:len=4+cs");
    assert_directory_name("cpu::a=1,b=2", "cpu::a=1,b=2");
    assert_directory_name("a/b", "a/b");
    use_empty_host();
    assert_contains(assert_refused("{cs,faults}", "unknown-event")->fix, "cs+faults");
}

static void info_has_its_lines_in_order(void **state)
{
    (void)state;
    use_empty_host();
    SCOPED_TEXT info = {0};
    spec_write_info(resolve("mem:0x1000:w:u:tag=a"), 0, "counting", &info);
    assert_string_equal(text_string(&info),
                        "event: mem:0x1000:w:u:tag=a\nresolved: mem:0x1000:w:len=4:u\n"
                        "state: counting\ntype: 5\nconfig: 0x0\nconfig1: 0x1000\nconfig2: 0x4\n"
                        "precise: 0\nmode: user\nunit: -\n");
}

static void event_names_are_told_from_cgroup_names(void **state)
{
    (void)state;
    use_host("westmere-ex");
    assert_true(spec_is_event_name(current_host(), "cs:onexec:nofork"));
    assert_true(spec_is_event_name(current_host(), "uncore_mbox::bbox_cmds_read"));
    assert_false(spec_is_event_name(current_host(), "system.slice"));
    assert_false(spec_is_event_name(current_host(), "cycles.service"));
    assert_false(spec_is_event_name(current_host(), "user@1000.service"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(generic_names_need_no_table),
        NAMES_TEST(clocks_count_nanoseconds),
        NAMES_TEST(white_space_around_a_name_is_ignored),
        NAMES_TEST(a_name_has_at_most_255_bytes),
        NAMES_TEST(raw_codes),
        NAMES_TEST(breakpoints),
        NAMES_TEST(sampled_faults_and_breakpoints_give_their_address),
        NAMES_TEST(tracepoints),
        NAMES_TEST(tracepoints_are_found_under_debugfs),
        NAMES_TEST(misspelt_tracepoints_get_the_real_name),
        NAMES_TEST(missing_tracefs_is_blamed_only_for_tracepoints),
        NAMES_TEST(names_cannot_leave_their_directory),
        NAMES_TEST(misspelt_generic_names_get_the_real_name),
        NAMES_TEST(perfs_spellings_become_directory_names),
        NAMES_TEST(info_has_its_lines_in_order),
        NAMES_TEST(event_names_are_told_from_cgroup_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

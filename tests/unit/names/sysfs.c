/* PMUs in sysfs: aliases, fields, units and core types. */
#include "support.h"

static uint32_t type_of(const char *pmu)
{
    SCOPED_TEXT name = {0};
    text_printf(&name, "%s::config=0", pmu);
    return attr_of(text_string(&name))->type;
}

static void westmere_ex_has_mbox_and_no_imc(void **state)
{
    (void)state;
    use_host("westmere-ex");
    use_target(TARGET_SYSTEM);
    const char *fix = assert_refused("uncore_imc_0::event=0xff,umask=0x00", "unknown-pmu")->fix;
    assert_contains(fix, "uncore_mbox_0, uncore_mbox_1");
    assert_contains(fix, "bbox_cmds_read, bbox_cmds_write");
    assert_contains(fix, "inc_sel");

    uint32_t type = type_of("uncore_mbox_0");
    assert_encoding("uncore_mbox_0::bbox_cmds_read", type, 0x1a00, 0x5000);
    assert_encoding("uncore_mbox_0::event=bbox_cmds_read", type, 0x1a00, 0x5000);
    assert_encoding("UNCORE_MBOX_0::BBOX_CMDS_WRITE", type, 0x1a00, 0x5040);
    assert_encoding("uncore_mbox_0::inc_sel=0xa,pld=0x0500,iss=0x0", type, 0x1400, 0x50000000000);
    assert_encoding("uncore_mbox_0::INC_SEL=10:pld=0x500", type, 0x1400, 0x50000000000);
    assert_int_equal(attr_of("uncore_mbox_0::filter_cfg_en,filter_mask=1")->config2,
                     1ULL << 63 | 1ULL << 34);
    assert_contains(assert_refused("uncore_mbox_0::event=0xff", "unknown-field")->evidence,
                    "inc_sel");
}

static void sapphire_rapids_has_imc(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    use_target(TARGET_SYSTEM);
    assert_encoding("uncore_imc_0::event=0xff,umask=0x00", type_of("uncore_imc_0"), 0xff, 0);
    const struct member *member = resolve("uncore_imc::cas_count_read")->members;
    assert_string_equal(member->unit, "MiB");
    assert_true(member->scale == 64.0 / (1 << 20));
    assert_contains(assert_refused("uncore_imc_99::event=1", "unknown-pmu")->fix, "uncore_imc_0");
}

static void uncore_events_need_a_cpu_target(void **state)
{
    (void)state;
    use_host("westmere-ex");
    const enum target_kind kinds[] = {TARGET_PROCESS, TARGET_THREAD, TARGET_CGROUP};
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
        use_target(kinds[i]);
        assert_contains(assert_refused("uncore_mbox::bbox_cmds_read", "needs-cpu-target")->fix,
                        "/pmu/system/uncore_mbox::bbox_cmds_read");
    }
    use_target(TARGET_PROCESS);
    assert_string_equal(
        assert_refused("cycles+uncore_mbox::inc_sel=1:onexec", "needs-cpu-target")->fix,
        "mkdir /pmu/system/uncore_mbox::inc_sel=1");
    use_target(TARGET_CPU);
    assert_true(resolve("uncore_mbox::bbox_cmds_read")->uncore);
    use_target(TARGET_PROCESS);
    assert_false(resolve("cpu::event=0x3c")->uncore);
}

static void every_unit_of_a_kind_is_a_variant(void **state)
{
    (void)state;
    use_host("westmere-ex");
    use_target(TARGET_SYSTEM);
    put_file(DEVICES "uncore_mbox_free_running_0/type", "99");
    uint32_t second = type_of("uncore_mbox_1");
    const char *names[] = {"uncore_mbox::bbox_cmds_read", "bbox_cmds_read",
                           "uncore_mbox::bbox_cmds_read+uncore_mbox::bbox_cmds_write"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        const struct spec *spec = resolve(names[i]);
        assert_int_equal(spec->variant_count, 2);
        assert_string_equal(spec->variants[1].pmu, "uncore_mbox_1");
        assert_int_equal(spec->variants[1].attrs[spec->member_count - 1].type, second);
        assert_int_equal(spec->variants[1].cpus.count, 2);
    }
}

static void uncore_groups_keep_to_their_units(void **state)
{
    (void)state;
    use_host("westmere-ex");
    use_target(TARGET_SYSTEM);
    assert_refused("uncore_mbox::bbox_cmds_read+cpu-clock", "mixed-group");
    assert_refused("cycles+uncore_mbox_0::bbox_cmds_read", "mixed-group");
    assert_refused("uncore_mbox_0::bbox_cmds_read+uncore_mbox_1::bbox_cmds_read", "mixed-group");
    assert_refused("uncore_mbox::bbox_cmds_read+uncore_mbox_1::bbox_cmds_write", "mixed-group");
    assert_refused("uncore_mbox_1::bbox_cmds_read+uncore_mbox::bbox_cmds_write", "mixed-group");
}

static void a_recorded_host_may_lack_its_cpu_lists(void **state)
{
    (void)state;
    use_host("westmere-ex");
    remove_path(DEVICES "uncore_mbox_0/cpumask");
    assert_contains(assert_refused("uncore_mbox_0::inc_sel=1", "needs-cpu-target")->evidence,
                    "unknown");
    use_target(TARGET_SYSTEM);
    assert_true(resolve("uncore_mbox_0::inc_sel=1")->uncore);
}

static void a_split_field_is_filled_from_its_lowest_bit(void **state)
{
    (void)state;
    use_host("zen3");
    assert_encoding("cpu::event=0x1c2,umask=3", PERF_TYPE_RAW, 0x1000003c2, 0);
    assert_encoding("cpu::event=0xfff", PERF_TYPE_RAW, 0xf000000ff, 0);
    assert_contains(assert_refused("cpu::event=0x1000", "bad-value")->fix, "0xfff");
}

static void bad_terms_are_refused(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_refused("cpu::event=0x100", "bad-value");
    assert_refused("cpu::umask=-1", "bad-value");
    assert_refused("cpu::umask=", "bad-value");
    assert_refused("cpu::config=0x10000000000000000", "bad-value");
    assert_refused("cpu::event=1,event=2", "bad-value");
    assert_refused("cpu::slots,mem-loads", "unknown-event");
    assert_refused("cpu::", "unknown-event");
    assert_refused("cpu::u", "unknown-event");
    assert_contains(assert_refused("cpu::umsk=1", "unknown-field")->fix, "mean umask");
    assert_contains(assert_refused("cpu::mem-lods", "unknown-event")->fix, "mean mem-loads");
    assert_contains(assert_refused("mrs::tsc", "unknown-pmu")->fix, "use msr");
    assert_contains(assert_refused("msr:tsc", "unknown-event")->fix, "mean msr::tsc");
}

static void a_name_overrides_its_alias(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_encoding("mem-loads", PERF_TYPE_RAW, 0x1cd, 3);
    assert_encoding("mem-loads:ldlat=32", PERF_TYPE_RAW, 0x1cd, 32);
    assert_encoding("cpu::ldlat=32,mem-loads,inv,tag=a", PERF_TYPE_RAW, 0x8001cd, 32);
    assert_encoding("cpu::r1c2:u", PERF_TYPE_RAW, 0x1c2, 0);
    put_file(DEVICES "cpu/events/open", "event=1,umask=?");
    assert_refused("cpu::open", "missing-field");
    assert_encoding("cpu::open,umask=2", PERF_TYPE_RAW, 0x201, 0);
}

static void an_alias_of_several_pmus_needs_its_pmu(void **state)
{
    (void)state;
    use_host("westmere-ex");
    put_file(DEVICES "uncore_sbox_0/events/bbox_cmds_read", "event=1");
    assert_contains(assert_refused("bbox_cmds_read", "unknown-event")->evidence,
                    "uncore_mbox, uncore_sbox");
}

static void assert_no_exclusion(const char *name)
{
    const struct perf_event_attr *attr = attr_of(name);
    assert_false(attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
                 attr->exclude_guest || attr->exclude_host || attr->exclude_idle);
}

static void some_pmus_get_no_exclude_bit(void **state)
{
    (void)state;
    use_host("zen3");
    assert_no_exclusion("msr::tsc");
    assert_no_exclusion("msr::tsc:uk");
    assert_no_exclusion("cycles:pp:period=100000");
    assert_no_exclusion("ibs_op::cnt_ctl=1:period=100000");
    assert_refused("msr::tsc:u", "unsupported-modifier");
    use_host("sapphire-rapids");
    use_target(TARGET_SYSTEM);
    assert_true(attr_of("cycles:pp:period=100000")->exclude_guest);
    assert_no_exclusion("power::energy-pkg");
    assert_no_exclusion("uncore_imc::cas_count_read");
    assert_refused("power::energy-pkg:k", "unsupported-modifier");
}

static void pmus_that_take_pointers_or_only_trace_are_refused(void **state)
{
    (void)state;
    use_empty_host();
    put_file(DEVICES "uprobe/type", "8");
    put_file(DEVICES "arm_spe_0/type", "9");
    assert_refused("uprobe::config1=0x7f0000000000", "unsupported-pmu");
    assert_refused("arm_spe::config=1", "unsupported-pmu");
}

static void generic_events_spread_over_core_types(void **state)
{
    (void)state;
    use_host("alder-lake");
    uint64_t atom = type_of("cpu_atom");
    assert_no_note("instructions+task-clock+LLC-loads");
    const struct spec *spec = last_spec();
    assert_int_equal(spec->variant_count, 2);
    assert_string_equal(spec->variants[0].pmu, "cpu_core");
    assert_int_equal(spec->variants[0].attrs[0].config, 4ULL << 32 | 1);
    const struct variant *small = &spec->variants[1];
    assert_int_equal(small->cpus.count, 8);
    assert_int_equal(small->attrs[0].type, PERF_TYPE_HARDWARE);
    assert_int_equal(small->attrs[0].config, atom << 32 | 1);
    assert_int_equal(small->attrs[1].config, PERF_COUNT_SW_TASK_CLOCK);
    assert_int_equal(small->attrs[2].config, atom << 32 | 2);
    assert_int_equal(resolve("task-clock")->variant_count, 1);

    assert_noted("r3c", "hybrid-raw");
    assert_int_equal(last_spec()->variants[1].attrs->type, atom);
    assert_encoding("cpu_atom::LLC-loads", PERF_TYPE_HW_CACHE, atom << 32 | 2, 0);
}

static void a_group_keeps_to_the_core_types_of_all_its_members(void **state)
{
    (void)state;
    use_host("alder-lake");
    assert_noted("cycles+slots", "one-core-type");
    assert_int_equal(last_spec()->variant_count, 1);
    assert_noted("@topdown", "one-core-type");
    assert_refused("cpu_core::cycles+cpu_atom::cycles", "mixed-group");
    assert_contains(assert_refused("cpu::event=1", "unknown-pmu")->fix, "cpu_atom");
}

static void a_core_type_with_no_cpu_online_is_left_out(void **state)
{
    (void)state;
    use_host("alder-lake");
    put_file(DEVICES "cpu_atom/cpus", "");
    assert_contains(assert_noted("cycles", "cpu-offline")->evidence, "cpu_atom");
    assert_int_equal(last_spec()->variant_count, 1);
    assert_refused("cpu_atom::cycles", "cpu-offline");
    assert_no_note("cs");
    use_target(TARGET_CGROUP);
    assert_no_note("cycles");
    assert_int_equal(last_spec()->variant_count, 2);
}

static void sampling_a_task_misses_the_offline_cpus_of_a_core_type(void **state)
{
    (void)state;
    use_host("alder-lake");
    put_file("sys/devices/system/cpu/present", "0-23");
    put_file(DEVICES "cpu_core/cpus", "0-15");
    put_file(DEVICES "cpu_atom/cpus", "16-23");
    assert_no_note("cycles:freq=99");
    put_file(DEVICES "cpu_atom/cpus", "16-22");
    assert_noted("instructions+cycles:freq=99", "cpu-offline");
    assert_no_note("cycles");
    assert_no_note("cpu-clock:freq=99");
}

static void fields_that_overlap_are_not_mixed(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_encoding("cpu::mem-loads,config1=28", PERF_TYPE_RAW, 0x1cd, 28);
    assert_encoding("cpu::r1c2,cmask=1", PERF_TYPE_RAW, 0x10001c2, 0);
    assert_encoding("cpu::cmask=1,r1c2", PERF_TYPE_RAW, 0x10001c2, 0);
    assert_encoding("cpu::r1c2,event=0xc2", PERF_TYPE_RAW, 0x1c2, 0);
    assert_refused("cpu::r1c2,event=0x3c", "bad-value");
    assert_refused("cpu::umask=2,config=0x1c2", "bad-value");
    assert_refused("cpu::event=0xcd,ldlat=3,config1=4", "bad-value");
    assert_refused("cpu::umask=0,umask=1", "bad-value");
}

static void a_pmu_alone_is_no_event(void **state)
{
    (void)state;
    use_host("zen3");
    const char *names[] = {"ibs_op", "ibs_op:period=1600", "ibs_op::", "ibs_op::period=1600"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        assert_contains(assert_refused(names[i], "unknown-event")->fix, "is ibs_op::config=0");
    assert_int_equal(attr_of("ibs_op::config=0:period=1600")->sample_period, 1600);
}

static void a_pmu_and_a_subsystem_may_share_a_name(void **state)
{
    (void)state;
    use_host("zen3");
    assert_refused("msr:read_msr", "no-tracefs");
    put_file("sys/kernel/tracing/events/msr/read_msr/id", "9");
    assert_encoding("msr:read_msr", PERF_TYPE_TRACEPOINT, 9, 0);
    assert_contains(assert_refused("msr:tsc", "unknown-event")->fix, "mean msr::tsc");
    assert_contains(assert_refused("msr:red_msr", "unknown-event")->fix, "mean msr:read_msr");
}

static void the_core_pmu_is_missed_on_a_host_with_none(void **state)
{
    (void)state;
    use_host("zen3");
    remove_path(DEVICES "cpu");
    reopen_host();
    assert_refused("cpu::event=0x76", "unknown-pmu");
    assert_non_null(findings_find(last_findings(), "no-pmu"));
    assert_refused("nosuch::event=0x76", "unknown-pmu");
    assert_null(findings_find(last_findings(), "no-pmu"));
}

static void one_arm_core_pmu_is_not_hybrid(void **state)
{
    (void)state;
    use_host("cortex-a57");
    assert_encoding("cycles", PERF_TYPE_HARDWARE, 0, 0);
    assert_int_equal(attr_of("cpu_cycles")->config, 0x11);
    assert_int_equal(last_spec()->variants->cpus.count, 0);
    assert_false(last_spec()->uncore);
}

static void several_arm_core_types_get_architected_events(void **state)
{
    (void)state;
    use_host("cortex-a57");
    put_file(DEVICES "armv9_big/type", "30");
    put_file(DEVICES "armv9_big/cpus", "8-9");
    put_file(DEVICES "armv9_big/format/event", "config:0-15");
    put_file(DEVICES "armv9_big/events/cpu_cycles", "event=0x0011");
    reopen_host();
    const struct spec *spec = resolve("@ipc");
    assert_int_equal(spec->variant_count, 2);
    assert_int_equal(spec->variants[0].attrs[1].config, 0x08);
    const struct perf_event_attr *big = spec->variants[1].attrs;
    assert_int_equal(big[0].type, 30);
    assert_int_equal(big[0].config, 0x11);
    /* A core with no such alias would read 0, so there the kernel is left to decide. */
    assert_int_equal(big[1].type, PERF_TYPE_HARDWARE);
    assert_int_equal(big[1].config, 30ULL << 32 | PERF_COUNT_HW_INSTRUCTIONS);
}

static void mem_loads_gets_its_auxiliary_leader(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_int_equal(resolve("cpu::config=0x1cd,config1=30:period=1000")->member_count, 2);
    assert_true(last_spec()->variants->attrs[1].sample_type & PERF_SAMPLE_WEIGHT);
    const struct spec *spec = resolve("mem-loads:u:period=1000");
    assert_false(spec->group);
    assert_int_equal(spec->member_count, 2);
    assert_true(spec->members[0].hidden && !spec->members[1].hidden);
    const struct perf_event_attr *attrs = spec->variants->attrs;
    assert_int_equal(attrs[0].config, 0x8203);
    assert_int_equal(attrs[0].sample_period, 0);
    assert_true(attrs[0].exclude_kernel);
    assert_int_equal(attrs[1].precise_ip, 2);
    assert_int_equal(attrs[1].sample_type,
                     PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC);

    assert_int_equal(resolve("mem-loads")->member_count, 1);
    assert_int_equal(resolve("mem-stores:period=1000")->member_count, 1);
    assert_false(resolve("r8203+mem-loads:period=1000")->members->hidden);
    assert_true(resolve("cycles+mem-loads:period=1000")->members->hidden);
    remove_path(DEVICES "cpu/events/mem-loads-aux");
    assert_int_equal(resolve("mem-loads:period=1000")->member_count, 1);
}

static void only_the_big_cores_need_the_auxiliary_event(void **state)
{
    (void)state;
    use_host("alder-lake");
    const struct spec *spec = resolve("mem-loads:period=1000");
    assert_int_equal(spec->variants[0].attrs[0].config, 0x8203);
    assert_int_equal(spec->variants[1].attrs[0].type, PERF_TYPE_SOFTWARE);
    assert_int_equal(spec->variants[1].attrs[1].config, 0x5d0);
}

static void broken_files_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"type", "x"},
        {"type", "4294967296"},
        {"cpumask", "3-1"},
        {"format/event", "config:64"},
        {"format/event", "config:7-0"},
        {"format/event", "config:"},
        {"format/event", "conf:0"},
        {"events/read", ""},
        {"events/read", "event=0x100"},
        {"events/read", "nosuch=1"},
        {"events/read.scale", "nan"},
        {"events/read.scale", "0"},
        {"events/read.scale", "1 2"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(faults); i++) {
        use_empty_host();
        use_target(TARGET_SYSTEM);
        put_file(DEVICES "box/type", "20");
        put_file(DEVICES "box/format/event", "config:0-7\r");
        put_file(DEVICES "box/events/read", "event=1\r");
        assert_encoding("box::read", 20, 1, 0);
        SCOPED_TEXT path = {0};
        text_printf(&path, DEVICES "box/%s", faults[i][0]);
        put_file(text_string(&path), faults[i][1]);
        assert_contains(assert_refused("box::read", "broken-sysfs")->evidence, text_string(&path));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(westmere_ex_has_mbox_and_no_imc),
        NAMES_TEST(sapphire_rapids_has_imc),
        NAMES_TEST(uncore_events_need_a_cpu_target),
        NAMES_TEST(every_unit_of_a_kind_is_a_variant),
        NAMES_TEST(uncore_groups_keep_to_their_units),
        NAMES_TEST(a_recorded_host_may_lack_its_cpu_lists),
        NAMES_TEST(a_split_field_is_filled_from_its_lowest_bit),
        NAMES_TEST(bad_terms_are_refused),
        NAMES_TEST(a_name_overrides_its_alias),
        NAMES_TEST(an_alias_of_several_pmus_needs_its_pmu),
        NAMES_TEST(some_pmus_get_no_exclude_bit),
        NAMES_TEST(pmus_that_take_pointers_or_only_trace_are_refused),
        NAMES_TEST(generic_events_spread_over_core_types),
        NAMES_TEST(a_group_keeps_to_the_core_types_of_all_its_members),
        NAMES_TEST(a_core_type_with_no_cpu_online_is_left_out),
        NAMES_TEST(sampling_a_task_misses_the_offline_cpus_of_a_core_type),
        NAMES_TEST(fields_that_overlap_are_not_mixed),
        NAMES_TEST(a_pmu_alone_is_no_event),
        NAMES_TEST(a_pmu_and_a_subsystem_may_share_a_name),
        NAMES_TEST(the_core_pmu_is_missed_on_a_host_with_none),
        NAMES_TEST(one_arm_core_pmu_is_not_hybrid),
        NAMES_TEST(several_arm_core_types_get_architected_events),
        NAMES_TEST(mem_loads_gets_its_auxiliary_leader),
        NAMES_TEST(only_the_big_cores_need_the_auxiliary_event),
        NAMES_TEST(broken_files_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

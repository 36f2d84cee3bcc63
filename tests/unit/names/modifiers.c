/* Modifiers, groups, presets and ratios. */
#include "counting/counter.h"
#include "support.h"

static void assert_mode(const char *name, const char *mode)
{
    assert_string_equal(spec_member_mode(resolve(name), 0), mode);
}

static void modes(void **state)
{
    (void)state;
    use_empty_host();
    assert_mode("cycles", "all");
    assert_false(last_spec()->members->mode_given);
    assert_mode("cycles:uk", "all");
    assert_true(last_spec()->members->mode_given);
    assert_mode("cycles:u", "user");
    assert_mode("cycles.k", "kernel");
    assert_mode("cycles:u=1:k=0", "user");
    assert_mode("cycles:k:u=y", "all");
    assert_true(attr_of("cycles:u")->exclude_hv);
    assert_false(attr_of("cycles:uh")->exclude_hv);
    assert_false(attr_of("cycles:uk")->exclude_hv);
}

static void guests_are_left_out_of_core_events(void **state)
{
    (void)state;
    use_empty_host();
    assert_true(attr_of("cycles")->exclude_guest);
    assert_false(attr_of("cs")->exclude_guest);
    assert_false(attr_of("cycles:mg:mh")->exclude_guest);
    assert_true(attr_of("cycles:mg")->exclude_host);
    assert_true(attr_of("cycles:mg=0:mh=1")->exclude_guest);
}

static void sampling(void **state)
{
    (void)state;
    use_empty_host();
    const struct perf_event_attr *attr = attr_of("cycles:upp:PERIOD=0x100:stack");
    assert_int_equal(attr->precise_ip, 2);
    assert_int_equal(attr->sample_period, 256);
    assert_false(attr->freq);
    assert_int_equal(attr->sample_type, PERF_SAMPLE_CALLCHAIN);
    attr = attr_of("cycles:freq=099:precise=3:addr");
    assert_int_equal(attr->precise_ip, 3);
    assert_int_equal(attr->sample_freq, 99);
    assert_true(attr->freq);
    assert_int_equal(attr->sample_type, PERF_SAMPLE_ADDR);
}

static bool excludes_kernel_frames(const struct spec *spec)
{
    return counter_attr(&(struct counter){.spec = spec}, 0, 0).exclude_callchain_kernel;
}

static void user_mode_stacks_ask_for_no_kernel_frames(void **state)
{
    (void)state;
    use_empty_host();
    assert_true(excludes_kernel_frames(resolve("cpu-clock:u:freq=99:stack")));
    assert_false(excludes_kernel_frames(resolve("cpu-clock:freq=99:stack")));
    assert_true(spec_restrict_to_user(last_spec()));
    assert_true(excludes_kernel_frames(last_spec()));
}

static void bad_modifiers_are_refused(void **state)
{
    (void)state;
    use_empty_host();
    const char *modifiers[] = {"H",
                               "I",
                               "U",
                               "uK",
                               "P",
                               "C=1",
                               "cpu=0",
                               "u=0",
                               "k=0",
                               "h",
                               "u=0:k=0",
                               "u=2",
                               "mg=0",
                               "pppp",
                               "precise=4",
                               "p:pp",
                               "period",
                               "period=",
                               "period=0",
                               "period=-1",
                               "period=1k",
                               "period=9223372036854775808",
                               "period=18446744073709551617",
                               "period=1:period=2",
                               "period=1:freq=1",
                               "freq=0",
                               "stack",
                               "addr",
                               "",
                               ":u",
                               "c=1",
                               "tag",
                               "tag=",
                               "onexec=0",
                               "onexec:stopped"};
    for (size_t i = 0; i < ARRAY_LENGTH(modifiers); i++) {
        SCOPED_TEXT name = {0};
        text_printf(&name, "cycles:excl:%s", modifiers[i]);
        assert_refused(text_string(&name), "unsupported-modifier");
    }
    assert_contains(assert_refused("cs:peroid=1", "unsupported-modifier")->fix, "mean period?");
    assert_contains(assert_refused("cycles:G", "unsupported-modifier")->fix, ":mg");
}

static void modifiers_must_suit_the_target(void **state)
{
    (void)state;
    use_empty_host();
    assert_true(resolve("cs:onexec:nofork")->nofork);
    use_target(TARGET_THREAD);
    assert_true(resolve("cs:onexec")->onexec);
    assert_refused("cs:nofork", "unsupported-modifier");
    const enum target_kind others[] = {TARGET_CPU, TARGET_SYSTEM, TARGET_CGROUP};
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++) {
        use_target(others[i]);
        assert_refused("cs:onexec", "unsupported-modifier");
        assert_refused("cs:nofork", "unsupported-modifier");
        assert_true(resolve("cs:stopped")->stopped);
    }
}

static void modes_that_cannot_work_are_noted(void **state)
{
    (void)state;
    use_empty_host();
    assert_noted("cs:u", "always-zero");
    assert_no_note("cs:k");
    assert_noted("task-clock:u", "mode-ignored");
    assert_no_note("cpu-clock:u:freq=99");
    assert_noted("page-faults:mg", "mode-ignored");
    assert_noted("mem:0x1000:w:mh", "mode-ignored");
    assert_no_note("page-faults:mg:mh");
    assert_no_note("cycles:mg");
    put_tracepoints();
    assert_noted("syscalls:sys_enter_write:k", "mode-ignored");
    assert_no_note("syscalls:sys_enter_write:u");
    assert_no_note("sched:sched_switch:k");
}

static void only_members_with_no_mode_are_restricted(void **state)
{
    (void)state;
    use_host("zen3");
    struct spec *spec = resolve("cycles+instructions:k");
    assert_true(spec_restrict_to_user(spec));
    assert_string_equal(spec_member_mode(spec, 0), "user");
    assert_string_equal(spec_member_mode(spec, 1), "kernel");
    const char *names[] = {"cycles:uk", "cs",       "cpu-migrations",
                           "@os",       "msr::tsc", "cycles:p:freq=9"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        assert_false(spec_restrict_to_user(resolve(names[i])));
        assert_string_equal(spec_member_mode(last_spec(), 0), "all");
    }
}

static void modifiers_of_the_whole_stand_anywhere(void **state)
{
    (void)state;
    use_empty_host();
    const struct spec *spec = resolve("Cycles:tag=a.b:u+instructions:OnExec+cs:nofork:k");
    assert_true(spec->group && spec->onexec && spec->nofork && !spec->stopped);
    assert_int_equal(spec->member_count, 3);
    assert_string_equal(spec->members[0].name, "Cycles:u");
    assert_string_equal(spec->members[0].identity, "cycles:u");
    assert_string_equal(spec->members[1].name, "instructions");
    assert_string_equal(spec->members[2].name, "cs:k");
    assert_string_equal(spec_member_mode(spec, 1), "all");

    spec = resolve("CS:tag=a");
    assert_false(spec->group);
    assert_string_equal(spec->members->name, "CS:tag=a");
    assert_string_equal(spec->members->identity, "cs");
}

static void bad_groups_are_refused(void **state)
{
    (void)state;
    use_empty_host();
    assert_refused("cs+CS:tag=a", "repeated-member");
    assert_refused("@ipc+cycles", "repeated-member");
    assert_int_equal(resolve("cycles:u+cycles:k")->member_count, 2);
    assert_refused("cs+", "unknown-event");
    assert_refused("+cs", "unknown-event");
    assert_refused("cs+:stopped", "unknown-event");
    assert_refused("cs:onexec+faults:stopped", "unsupported-modifier");
    assert_contains(assert_refused("@ipx", "unknown-event")->fix, "mean @ipc?");
}

static void the_leader_is_pinned_for_the_group(void **state)
{
    (void)state;
    use_empty_host();
    const struct perf_event_attr *attrs =
        resolve("cycles+instructions:pinned:excl")->variants->attrs;
    assert_true(attrs[0].pinned && attrs[0].exclusive);
    assert_false(attrs[1].pinned || attrs[1].exclusive);
}

static void assert_members(const char *name, const char *expected)
{
    const struct spec *spec = resolve(name);
    SCOPED_TEXT names = {0};
    for (size_t i = 0; i < spec->member_count; i++)
        text_printf(&names, "%s%s", i ? " " : "", spec->members[i].name);
    assert_true(spec->group);
    assert_string_equal(text_string(&names), expected);
}

static void presets(void **state)
{
    (void)state;
    use_empty_host();
    assert_members("@OS:onexec", "task-clock context-switches cpu-migrations page-faults");
    assert_members("@ipc:u+@branch", "cycles:u instructions:u branches branch-misses");
    assert_members("@cache", "cache-references cache-misses");
    put_file(DEVICES "software/type", "1");
    assert_refused("@topdown", "no-pmu");
    use_host("zen3");
    assert_refused("@topdown", "unknown-event");
    use_host("sapphire-rapids");
    assert_members("@topdown",
                   "slots topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound");
}

static void assert_ratios(const char *name, const uint64_t *counts, const char *expected)
{
    SCOPED_TEXT ratios = {0};
    spec_write_ratios(resolve(name), counts, &ratios);
    assert_string_equal(text_string(&ratios), expected);
}

#define COUNTS(...) ((const uint64_t[]){__VA_ARGS__})

static void ratios(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_ratios("@ipc", COUNTS(1000, 1830), "ipc 1.83\n");
    assert_ratios("instructions+cpu::cpu-cycles", COUNTS(50, 100), "ipc 0.50\n");
    assert_ratios("@branch+@cache", COUNTS(1000, 5, 8, 2),
                  "branch_miss_rate 0.005000\ncache_miss_rate 0.250000\n");
    assert_ratios("llc-loads+LLC-load-misses", COUNTS(10, 0), "llc_load_miss_rate 0.000000\n");
    assert_ratios("@ipc:u+@ipc:k", COUNTS(10, 20, 10, 5), "ipc_user 2.00\nipc_kernel 0.50\n");
    assert_ratios("@topdown", COUNTS(1000, 400, 100, 200, 300),
                  "retiring 0.4000\nbad_speculation 0.1000\nfrontend_bound 0.2000\n"
                  "backend_bound 0.3000\n");
}

static void no_ratio_is_made_up(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    assert_ratios("@ipc", COUNTS(0, 0), "");
    assert_ratios("cycles:u+instructions", COUNTS(10, 10), "");
    assert_ratios("cycles+cpu::instructions,cmask=2", COUNTS(10, 10), "");
    assert_ratios("@os", COUNTS(1, 1, 1, 1), "");
}

static void older_topdown_events_are_scaled(void **state)
{
    (void)state;
    use_host("ivy-bridge");
    put_file(DEVICES "cpu/events/topdown-total-slots", "event=0x3c,umask=0x0,any=1");
    put_file(DEVICES "cpu/events/topdown-total-slots.scale", "2");
    put_file(DEVICES "cpu/events/topdown-slots-issued", "event=0xe,umask=0x1");
    put_file(DEVICES "cpu/events/topdown-slots-retired", "event=0xc2,umask=0x2");
    put_file(DEVICES "cpu/events/topdown-fetch-bubbles", "event=0x9c,umask=0x1");
    put_file(DEVICES "cpu/events/topdown-recovery-bubbles", "event=0xd,umask=0x3,cmask=1,any=1");
    put_file(DEVICES "cpu/events/topdown-recovery-bubbles.scale", "2");
    assert_ratios("@topdown", COUNTS(500, 450, 400, 200, 25),
                  "retiring 0.4000\nbad_speculation 0.1000\nfrontend_bound 0.2000\n"
                  "backend_bound 0.3000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(modes),
        NAMES_TEST(guests_are_left_out_of_core_events),
        NAMES_TEST(sampling),
        NAMES_TEST(user_mode_stacks_ask_for_no_kernel_frames),
        NAMES_TEST(bad_modifiers_are_refused),
        NAMES_TEST(modifiers_must_suit_the_target),
        NAMES_TEST(modes_that_cannot_work_are_noted),
        NAMES_TEST(only_members_with_no_mode_are_restricted),
        NAMES_TEST(modifiers_of_the_whole_stand_anywhere),
        NAMES_TEST(bad_groups_are_refused),
        NAMES_TEST(the_leader_is_pinned_for_the_group),
        NAMES_TEST(presets),
        NAMES_TEST(ratios),
        NAMES_TEST(no_ratio_is_made_up),
        NAMES_TEST(older_topdown_events_are_scaled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

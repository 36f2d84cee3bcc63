/* Each allocation fails in turn. Under ASan this also finds what a failure leaks. */
#include "catalogue.h"
#include "support.h"

#include <errno.h>
#include <sys/resource.h>

/* The allocation that brings this to 0 fails. */
static long countdown;

static bool fails(void)
{
    return countdown > 0 && --countdown == 0;
}

#define WRAP(type, function, parameters, ...)                                                      \
    type __real_##function parameters;                                                             \
    type __wrap_##function parameters                                                              \
    {                                                                                              \
        return fails() ? NULL : __real_##function(__VA_ARGS__);                                    \
    }

WRAP(void *, malloc, (size_t size), size)
WRAP(void *, calloc, (size_t count, size_t size), count, size)
WRAP(void *, realloc, (void *old, size_t size), old, size)
WRAP(char *, strdup, (const char *string), string)

static void assert_survives(int (*action)(const char *name), const char *name)
{
    int expected = action(name);
    for (long failing = 1;; failing++) {
        countdown = failing;
        int result = action(name);
        bool failed = countdown == 0;
        countdown = 0;
        if (result != (failed ? -ENOMEM : expected))
            fail_msg("%s gives %d when allocation %ld fails", name, result, failing);
        if (!failed)
            return;
    }
}

static void resolving_without_memory(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    put_tracepoints();
    use_target(TARGET_SYSTEM);
    const char *names[] = {"cs",
                           "@ipc:u:tag=a+LLC-loads",
                           "mem:0x1000:w",
                           "r1c2:period=9",
                           "TOPDOWN:BAD_SPEC_SLOTS:c=1",
                           "inst_retired",
                           "mem-loads:period=9",
                           "uncore_imc::cas_count_read",
                           "energy-pkg",
                           "SCHED:sched_switch",
                           "sched:swich",
                           "cycels",
                           "cs:peroid=1",
                           "topdown",
                           "topdown:slot",
                           "uncore_mbox_0::x",
                           "cpu::umsk=1",
                           "cpu::LLC-loads",
                           "spr::x",
                           "ivb::x",
                           "{cs,cpu/event=1/}",
                           "@topdown"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        assert_survives(try_resolve, names[i]);
    use_host("alder-lake");
    assert_survives(try_resolve, "cycles+r3c+mem-loads:period=9");
    assert_survives(try_resolve, "mem_load_retired");
}

static int ignore(void *context, const char *name)
{
    (void)context;
    (void)name;
    return 0;
}

static int list(const char *pmu)
{
    return catalogue_list(current_host(), *pmu ? pmu : NULL, ignore, NULL);
}

static int write_tracepoint(const char *name)
{
    SCOPED_TEXT text = {0};
    return catalogue_write(current_host(), NULL, "tracepoint", name, &text);
}

static void the_catalogue_without_memory(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    put_tracepoints();
    const char *pmus[] = {"", "perf", "spr", "cpu", "tracepoint"};
    for (size_t i = 0; i < ARRAY_LENGTH(pmus); i++)
        assert_survives(list, pmus[i]);
    assert_survives(write_tracepoint, "sched:sched_switch");
}

static void no_descriptor_is_not_taken_for_no_event(void **state)
{
    (void)state;
    use_host("alder-lake");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max}), 0);
    int generic = try_resolve("cycles");
    int alias = try_resolve("cpu_core::slots");
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(generic, -EMFILE);
    assert_int_equal(alias, -EMFILE);
    assert_string_equal(last_findings()->first->cause, "fd-limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(resolving_without_memory),
        NAMES_TEST(the_catalogue_without_memory),
        NAMES_TEST(no_descriptor_is_not_taken_for_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The files of events/. */
#include "catalogue.h"
#include "support.h"

#include <errno.h>

static struct text output;

static int forget_output(void **state)
{
    (void)state;
    text_free(&output);
    return 0;
}

static int add_line(void *context, const char *name)
{
    text_printf(context, "%s\n", name);
    return 0;
}

static const char *listing(const char *pmu)
{
    text_clear(&output);
    text_add_char(&output, '\n');
    assert_int_equal(catalogue_list(current_host(), pmu, add_line, &output), 0);
    return text_string(&output);
}

static const char *file(const struct prober *prober, const char *pmu, const char *event)
{
    text_clear(&output);
    assert_int_equal(catalogue_write(current_host(), prober, pmu, event, &output), 0);
    return text_string(&output);
}

static void listings(void **state)
{
    (void)state;
    use_host("westmere-ex");
    put_tracepoints();
    assert_contains(listing(NULL), "\nperf\npreset\ntracepoint\n");
    assert_contains(listing(NULL), "\nuncore_mbox_1\n");
    assert_lacks(listing(NULL), "software");
    assert_contains(listing("perf"), "\ndTLB-load-misses\n");
    assert_string_equal(listing("uncore_mbox_0"), "\nbbox_cmds_read\nbbox_cmds_write\n");
    assert_string_equal(listing("tracepoint"), "\nmine:Probe\nsched:sched_switch\n"
                                               "sched:sched_wakeup\nsyscalls:sys_enter_write\n");
    assert_int_equal(catalogue_list(current_host(), "nosuch", add_line, &output), -ENOENT);
}

static void only_real_entries_exist(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    put_tracepoints();
    const struct host *host = current_host();
    assert_true(catalogue_has(host, "CPU", "Mem-Loads"));
    assert_true(catalogue_has(host, "tracepoint", "sched:sched_switch"));
    assert_false(catalogue_has(host, "tracepoint", "sched:sched_switch:u"));
    assert_false(catalogue_has(host, "power", "energy-pkg.scale"));
    assert_false(catalogue_has(host, "software", NULL));
    assert_false(catalogue_has(host, "ivb", NULL));
    assert_false(catalogue_has(host, "spr", "TOPDOWN:SLOTS"));
    assert_false(catalogue_has(host, "..", NULL));
    assert_int_equal(catalogue_write(host, NULL, "perf", "nosuch", &output), -ENOENT);
}

static int check_event(void *context, const char *event)
{
    assert_true(catalogue_has(current_host(), context, event));
    assert_contains(file(NULL, context, event), "\nopens: ");
    return 0;
}

static int check_pmu(void *context, const char *pmu)
{
    (void)context;
    assert_true(catalogue_has(current_host(), pmu, NULL));
    return catalogue_list(current_host(), pmu, check_event, (void *)pmu);
}

static void everything_listed_can_be_read(void **state)
{
    (void)state;
    const char *hosts[] = {"westmere-ex", "sapphire-rapids", "alder-lake", "zen3", "cortex-a57"};
    for (size_t i = 0; i < ARRAY_LENGTH(hosts); i++) {
        use_host(hosts[i]);
        put_tracepoints();
        assert_int_equal(catalogue_list(current_host(), NULL, check_pmu, NULL), 0);
    }
}

static void a_native_event_lists_masks_modifiers_and_errata(void **state)
{
    (void)state;
    need_x86_tables();
    use_host("sapphire-rapids");
    const char *text = file(NULL, "spr", "TOPDOWN");
    assert_contains(text, "name: spr::TOPDOWN\ndescription: ");
    assert_contains(text, "\nmask: BAD_SPEC_SLOTS (config=0x4a4) ");
    assert_contains(text, "\nmodifier: c=N ");
    assert_contains(file(NULL, "power", "energy-pkg"), "\nunit: Joules\n");
    assert_contains(file(NULL, "preset", "@ipc"), "\nmembers: cycles, instructions\n");

    use_host("sandy-bridge");
    assert_contains(file(NULL, "snb", "MEM_UOPS_RETIRED"), "\nnote: intel-ht-leak");
    assert_lacks(file(NULL, "snb", "UOPS_RETIRED"), "intel-ht-leak");
}

struct kernel {
    int answer;
    bool allows_user_mode;
    unsigned calls;
};

static int try_open(void *context, const struct spec *spec, bool on_self)
{
    struct kernel *kernel = context;
    (void)on_self;
    kernel->calls++;
    return kernel->allows_user_mode && spec->variants->attrs->exclude_kernel ? 0 : kernel->answer;
}

static void a_file_says_whether_its_event_opens(void **state)
{
    (void)state;
    use_empty_host();
    put_file(DEVICES "software/type", "1");
    put_tracepoints();
    struct kernel kernel = {0};
    struct prober prober = {try_open, &kernel, &(struct credentials){.uid = 1000}};
    assert_contains(file(&prober, "tracepoint", "sched:sched_switch"), "\nopens: not tried\n");
    assert_int_equal(kernel.calls, 0);
    assert_contains(file(&prober, "perf", "cycles"), "\nopens: yes\n");
    assert_contains(file(&prober, "preset", "@topdown"), "\nopens: no (no-pmu): ");
    kernel = (struct kernel){.answer = -ENOENT};
    assert_contains(file(&prober, "perf", "cycles"), "\nopens: no (");
    kernel = (struct kernel){.answer = -EACCES, .allows_user_mode = true};
    assert_contains(file(&prober, "perf", "page-faults"), "\nopens: yes, in user mode only\n");
    assert_contains(file(&prober, "perf", "context-switches"), "\nopens: no (");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(listings),
        NAMES_TEST(only_real_entries_exist),
        NAMES_TEST(everything_listed_can_be_read),
        NAMES_TEST(a_native_event_lists_masks_modifiers_and_errata),
        NAMES_TEST(a_file_says_whether_its_event_opens),
    };
    return cmocka_run_group_tests(tests, NULL, forget_output);
}

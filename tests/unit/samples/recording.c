/* Constructed records in, text out. No helper runs, so every address shows as object and offset. */
#include "common.h"
#include "samples/data_source.h"
#include "samples/lines.h"
#include "samples/reports.h"

#define WORDS(...) (uint64_t[]){__VA_ARGS__}, ARRAY_LENGTH(((uint64_t[]){__VA_ARGS__}))
#define PAIR(first, second) ((uint64_t)(first) | (uint64_t)(second) << 32)
#define LOAD(fields) (PERF_MEM_S(OP, LOAD) | (fields))
#define HIT PERF_MEM_S(LVL, HIT)

static struct recording recording;
static struct ring sample_ring = {.role = RING_SAMPLES, .cpu = 3, .reset_at = UINT64_MAX};
static const struct ring tracking_ring = {.role = RING_TRACKING};

static void start(struct perf_event_attr attr, pid_t pid)
{
    struct recorder_options options = {
        .attr = &attr, .account = user_account(), .keep = 1000, .pid = pid};
    assert_int_equal(recording_init(&recording, &options), 0);
}

static int end(void **state)
{
    (void)state;
    recording_free(&recording);
    return account_used(user_account(), RESOURCE_SAMPLE_BYTES) != 0;
}

/* The record is allocated at its exact size, for the sanitizer to guard. */
static void add(const struct ring *ring, uint32_t type, uint16_t misc, const uint64_t *words,
                size_t count, const char *string)
{
    size_t fixed = (1 + count) * sizeof *words;
    size_t size = fixed + (string ? strlen(string) / 8 * 8 + 8 : 0);
    struct perf_event_header *record = calloc(1, size);
    assert_non_null(record);
    *record = (struct perf_event_header){type, misc, (uint16_t)size};
    memcpy(record + 1, words, count * sizeof *words);
    if (string)
        memcpy((char *)record + fixed, string, strlen(string) + 1);
    recording_add(&recording, ring, record);
    free(record);
}

static void add_user_sample(const uint64_t *words, size_t count)
{
    add(&sample_ring, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, words, count, NULL);
}

static void map(pid_t pid, uint64_t address, uint64_t length, uint64_t offset, const char *path)
{
    add(&tracking_ring, PERF_RECORD_MMAP2, 0,
        WORDS(PAIR(pid, pid), address, length, offset, PAIR(8, 1), 12, 0, 0), path);
}

static void assert_last_line(const char *expected)
{
    SCOPED_TEXT line = {0};
    struct line_writer writer = {.layout = &recording.layout, .out = &line};
    lines_write_sample(&writer, sample_log_at(&recording.log, recording.log.end - 1));
    assert_string_equal(text_string(&line), expected);
}

static void assert_shows_as(pid_t pid, uint64_t ip, const char *place)
{
    add_user_sample(WORDS(ip, PAIR(pid, pid), 5));
    SCOPED_TEXT line = {0};
    text_printf(&line, "5\t%d\t%d\t3\t100\t%#jx\t%s\t-\t-\t-\n", pid, pid, (uintmax_t)ip, place);
    assert_last_line(text_string(&line));
}

static void assert_report(bool folded, const char *expected)
{
    struct call_tree tree = {0};
    SCOPED_TEXT text = {0};
    if (folded && recording.has_stacks)
        call_tree_of_stacks(&tree, &recording, HASH_COUNT(recording.stacks.table));
    else
        call_tree_of_locations(&tree, &recording,
                               HASH_COUNT(recording.processes.objects.locations.table));
    (folded ? report_folded : report_profile)(&tree, &text);
    call_tree_free(&tree);
    assert_string_equal(text_string(&text), expected);
}

static void samples_meet_the_mappings_of_their_moment(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, 10);
    assert_shows_as(10, 0x1100, "[unknown]+0x1100\t[unknown]");
    map(10, 0x1000, 0x3000, 0x8000, "/a");
    assert_shows_as(10, 0x1100, "a+0x8100\t/a");
    add(&tracking_ring, PERF_RECORD_FORK, 0, WORDS(PAIR(11, 10), PAIR(11, 10), 0), NULL);
    map(10, 0x2000, 0x1000, 0, "/lib/b");
    map(10, 0x9000, 0x1000, 0x9000, "//anon");
    assert_shows_as(10, 0x2000, "b+0x0\t/lib/b");
    assert_shows_as(10, 0x3000, "a+0xa000\t/a");
    assert_shows_as(10, 0x9001, "[jit]+0x9001\t[jit]");
    assert_shows_as(11, 0x2000, "a+0x9000\t/a");
    add(&tracking_ring, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, WORDS(PAIR(11, 11)), "new");
    assert_shows_as(11, 0x2000, "[unknown]+0x2000\t[unknown]");
    assert_shows_as(10, 0x1fff, "a+0x8fff\t/a");
}

static void a_run_of_lines_is_what_each_would_be_alone(void **state)
{
    (void)state;
    static struct sample samples[2000];
    const struct layout layout = {0};
    SCOPED_TEXT run = {0};
    SCOPED_TEXT alone = {0};
    struct line_writer writer = {.layout = &layout, .out = &run};
    uint64_t seed = 5;
    for (size_t i = 0; i < ARRAY_LENGTH(samples); i++) {
        samples[i] = (struct sample){.time_ns = i,
                                     .pid = random_below(&seed, 5) ? 10 : -1,
                                     .tid = random_below(&seed, 5) ? 10 : 1234,
                                     .cpu = random_below(&seed, 5) ? 0 : 12,
                                     .period = random_below(&seed, 5) ? 100 : 7};
        lines_write_sample(&writer, &samples[i]);
        lines_write_sample(&(struct line_writer){.layout = &layout, .out = &alone}, &samples[i]);
    }
    assert_string_equal(text_string(&run), text_string(&alone));
}

static void what_proc_shows_fills_only_the_gaps(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, 10);
    map(10, 0x2000, 0x1000, 0, "/newer");
    SCOPED_TEXT regions = {0};
    text_add_bytes(&regions, &(struct region){.start = 0x1000, .end = 0x4000},
                   sizeof(struct region));
    text_add_bytes(&regions, "/older", sizeof "/older");
    struct processes *processes = &recording.processes;
    processes_complete(processes, processes->unread, &(struct process_facts){.threads = 2},
                       regions.data, regions.length);
    assert_shows_as(10, 0x1000, "older+0x0\t/older");
    assert_shows_as(10, 0x2000, "newer+0x0\t/newer");

    add(&tracking_ring, PERF_RECORD_EXIT, 0, WORDS(PAIR(10, 1), PAIR(10, 1), 0), NULL);
    processes_reap(processes, UINT64_MAX);
    assert_non_null(processes_find(processes, 10));
    add(&tracking_ring, PERF_RECORD_EXIT, 0, WORDS(PAIR(10, 1), PAIR(12, 1), 0), NULL);
    processes_reap(processes, UINT64_MAX);
    assert_null(processes_find(processes, 10));
}

static void exits_while_proc_is_read_are_not_undone(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, 10);
    struct processes *processes = &recording.processes;
    processes_get(processes, 10);
    add(&tracking_ring, PERF_RECORD_FORK, 0, WORDS(PAIR(10, 10), PAIR(11, 10), 0), NULL);
    add(&tracking_ring, PERF_RECORD_EXIT, 0, WORDS(PAIR(10, 1), PAIR(10, 1), 0), NULL);
    processes_complete(processes, processes->unread, &(struct process_facts){.threads = 2}, "", 0);
    assert_null(processes->ended);
    add(&tracking_ring, PERF_RECORD_EXIT, 0, WORDS(PAIR(10, 1), PAIR(11, 1), 0), NULL);
    assert_non_null(processes->ended);
}

static void after_missed_records_all_are_read_again_the_sampled_first(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, -1);
    struct processes *processes = &recording.processes;
    for (pid_t pid = 10; pid <= 11; pid++) {
        processes_exec(processes, pid);
        map(pid, 0x1000, 0x1000, 0, "/p");
    }
    assert_null(processes->unread);
    processes_distrust(processes);
    assert_shows_as(11, 0x1000, "[unknown]+0x1000\t[unknown]");
    assert_int_equal(processes->unread->pid, 11);
    assert_int_equal(processes->unread->next->pid, 10);
}

static void a_reset_frees_the_stacks(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, -1);
    add_user_sample(WORDS(0x1001, PAIR(10, 10), 1));
    assert_true(recording.stacks.budget.used > 0);
    recording_reset(&recording);
    assert_int_equal(recording.stacks.budget.used, 0);
}

static void load_latency_gives_address_weight_and_source(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 1000,
                                   .sample_type = MEMORY_FIELDS | PERF_SAMPLE_CALLCHAIN},
          10);
    add_user_sample(WORDS(0x400, PAIR(10, 12), 77, 0xbeef0, 2, PERF_CONTEXT_USER, 0x404, 312,
                          LOAD(HIT | PERF_MEM_S(LVL, REM_RAM1))));
    assert_last_line("77\t10\t12\t3\t1000\t0x400\t[unknown]+0x400\t[unknown]\t0xbeef0\t312\t"
                     "remote RAM\n");

    add_user_sample(WORDS(0x400, PAIR(10, 12), 78, 0xbeef0, 0, 312));
    add_user_sample(WORDS(0x400, PAIR(10, 12), 78, 0xbeef0, UINT64_MAX, 312, 0));
    assert_int_equal(recording.log.end, 1);
}

static void sources_are_decoded_from_either_encoding(void **state)
{
    (void)state;
    const uint64_t remote = PERF_MEM_S(REMOTE, REMOTE);
    const struct {
        uint64_t source;
        const char *words;
    } cases[] = {
        {0, "-"},
        {PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA), "-"},
        {HIT | PERF_MEM_S(LVL, L1) | PERF_MEM_S(LVLNUM, L1), "L1 hit"},
        {HIT | PERF_MEM_S(LVL, L1), "L1 hit"},
        {HIT | PERF_MEM_S(LVL, LFB), "LFB hit"},
        {PERF_MEM_S(LVLNUM, L2), "L2 hit"},
        {PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L3) | PERF_MEM_S(LVLNUM, L3), "L3 miss"},
        {HIT | PERF_MEM_S(LVL, L3) | PERF_MEM_S(SNOOP, HITM), "L3 hit (HITM)"},
        {HIT | PERF_MEM_S(LVL, LOC_RAM) | PERF_MEM_S(LVLNUM, RAM), "local RAM"},
        {HIT | PERF_MEM_S(LVLNUM, RAM) | remote, "remote RAM"},
        {HIT | PERF_MEM_S(LVL, REM_RAM2), "remote RAM"},
        {HIT | PERF_MEM_S(LVL, REM_CCE1), "remote cache hit"},
        {HIT | PERF_MEM_S(LVL, REM_CCE1) | PERF_MEM_S(LVLNUM, L3) | remote, "remote L3 hit"},
        /* Intel's driver gives this one the level number of the cache that missed. */
        {HIT | PERF_MEM_S(LVL, REM_RAM1) | PERF_MEM_S(LVLNUM, L3) | remote, "remote RAM"},
        {HIT | PERF_MEM_S(LVLNUM, PMEM), "PMEM"},
        {HIT | PERF_MEM_S(LVL, IO) | PERF_MEM_S(LVLNUM, NA), "I/O"},
        {HIT | PERF_MEM_S(LVL, UNC) | PERF_MEM_S(LVLNUM, NA), "uncached"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        SCOPED_TEXT words = {0};
        data_source_write(LOAD(cases[i].source), &words);
        assert_string_equal(text_string(&words), cases[i].words);
    }
}

static void stacks_run_from_the_process_through_user_code_into_the_kernel(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100, .sample_type = PERF_SAMPLE_CALLCHAIN}, -1);
    add(&tracking_ring, PERF_RECORD_COMM, 0, WORDS(PAIR(10, 10)), "a;b 1");
    map(10, 0x1000, 0x1000, 0, "/p");
    for (int i = 0; i < 2; i++)
        add(&sample_ring, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL,
            WORDS(0xf10, PAIR(10, 10), 1, 6, PERF_CONTEXT_KERNEL, 0xf14, 0xf21, PERF_CONTEXT_USER,
                  0x1030, 0x1041),
            NULL);
    add_user_sample(WORDS(0x1030, PAIR(10, 10), 2, 3, PERF_CONTEXT_USER, 0x1030, 0x1041));
    add_user_sample(WORDS(0x1050, PAIR(10, 10), 3, 0));
    assert_report(true, "a:b_1;p+0x40;p+0x30 1\n"
                        "a:b_1;p+0x40;p+0x30;[kernel]+0xf20;[kernel]+0xf10 2\n"
                        "a:b_1;p+0x50 1\n");
    assert_report(false, "50.00\t2\t[kernel]+0xf10\t[kernel]\n"
                         "25.00\t1\tp+0x30\t/p\n"
                         "25.00\t1\tp+0x50\t/p\n");
}

static void at_a_frequency_each_sample_weighs_its_period(void **state)
{
    (void)state;
    start((struct perf_event_attr){.freq = 1, .sample_freq = 99}, 10);
    map(10, 0x1000, 0x1000, 0, "/p");
    add_user_sample(WORDS(0x1001, PAIR(10, 10), 1, 1));
    add_user_sample(WORDS(0x1001, PAIR(10, 10), 2, 999));
    add_user_sample(WORDS(0x1002, PAIR(10, 10), 3, 2000));
    assert_report(false, "66.67\t1\tp+0x2\t/p\n33.33\t2\tp+0x1\t/p\n");
    assert_report(true, "p+0x1 1000\np+0x2 2000\n");
}

static void samples_beyond_the_memory_limit_still_count(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, 10);
    map(10, 0x1000, 0x1000, 0, "/p");
    assert_shows_as(10, 0x1001, "p+0x1\t/p");
    struct budget *budget = &recording.processes.objects.locations.budget;
    budget->limit = budget->used;
    assert_shows_as(10, 0x1002, "-\t-");
    assert_report(false, "50.00\t1\tp+0x1\t/p\n50.00\t1\t[unrecorded]\t-\n");
    assert_report(true, "p+0x1 1\n[unrecorded] 1\n");
}

static void losses_and_throttles_count_since_the_reset(void **state)
{
    (void)state;
    start((struct perf_event_attr){.sample_period = 100}, 10);
    add(&sample_ring, PERF_RECORD_LOST, 0, WORDS(1, 30, 0), NULL);
    add(&sample_ring, PERF_RECORD_LOST_SAMPLES, 0, WORDS(4, 0), NULL);
    add(&sample_ring, PERF_RECORD_THROTTLE, 0, WORDS(0, 1, 1, 0), NULL);
    add(&sample_ring, PERF_RECORD_UNTHROTTLE, 0, WORDS(0, 1, 1, 0), NULL);
    assert_int_equal(recording.lost_in_rings, 30);
    assert_int_equal(recording.lost_in_hardware, 4);
    assert_int_equal(recording.throttles, 1);

    add_user_sample(WORDS(0x1001, PAIR(10, 10), 1));
    recording_reset(&recording);
    assert_report(false, "");
    assert_report(true, "");
    sample_ring.reset_at = sample_ring.tail;
    add(&sample_ring, PERF_RECORD_LOST, 0, WORDS(1, 500, 0), NULL);
    sample_ring.tail += 8;
    add(&sample_ring, PERF_RECORD_LOST, 0, WORDS(1, 6, 0), NULL);
    assert_int_equal(recording.lost_in_rings, 6);
    assert_int_equal(recording.ever_lost, 540);
}

static void random_records_do_no_harm(void **state)
{
    (void)state;
    start((struct perf_event_attr){.freq = 1, .sample_freq = 9, .sample_type = UINT64_MAX}, -1);
    const uint64_t choices[] = {0,
                                1,
                                2,
                                0x1000,
                                0x2f,
                                PAIR(1, 1),
                                PAIR(2, 1),
                                PAIR(1, 2),
                                UINT64_MAX,
                                PERF_CONTEXT_USER,
                                PERF_CONTEXT_KERNEL};
    uint64_t seed = 2;
    for (int round = 0; round < 100000; round++) {
        uint64_t words[14];
        size_t count = 1 + random_below(&seed, ARRAY_LENGTH(words));
        for (size_t i = 0; i < count; i++)
            words[i] = choices[random_below(&seed, ARRAY_LENGTH(choices))];
        add(round % 2 ? &sample_ring : &tracking_ring, (uint32_t)random_below(&seed, 14),
            (uint16_t)random_below(&seed, UINT16_MAX), words, count, NULL);
    }
    struct call_tree tree = {0};
    call_tree_of_stacks(&tree, &recording, HASH_COUNT(recording.stacks.table));
    assert_true(recording.log.end > 100);
    assert_int_equal(tree.root.total.samples, recording.log.end);
    call_tree_free(&tree);
}

/* Samples come up to 8 places late. */
static void fill_log(struct sample_log *log, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        sample_log_add(log, &(struct sample){.time_ns = i ^ 7});
    for (uint64_t number = log->first; number < log->end; number++)
        assert_int_equal(sample_log_at(log, number)->time_ns, number);
    assert_int_equal(log->end, count);
}

static void the_log_keeps_the_newest_in_time_order(void **state)
{
    (void)state;
    static const size_t keeps[] = {0, 8, 511, 512, 513, 5000, SIZE_MAX};
    struct sample_log log;
    for (size_t i = 0; i < ARRAY_LENGTH(keeps); i++) {
        sample_log_init(&log, &(struct layout){0}, keeps[i], user_account());
        assert_all_refunded();
        fill_log(&log, 20000);
        size_t kept = keeps[i] < 20000 ? keeps[i] : 20000;
        assert_int_equal(log.end - log.first, kept);
        assert_true(log.budget.used < (kept + 1100) * sizeof(struct sample));
        sample_log_clear(&log);
    }
    sample_log_init(&log, &(struct layout){0}, SIZE_MAX, user_account());
    log.budget.limit = 100000;
    fill_log(&log, 20000);
    assert_in_range(log.end - log.first, 1000, 2500);
    sample_log_clear(&log);
    assert_all_refunded();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(samples_meet_the_mappings_of_their_moment, end),
        cmocka_unit_test(a_run_of_lines_is_what_each_would_be_alone),
        cmocka_unit_test_teardown(what_proc_shows_fills_only_the_gaps, end),
        cmocka_unit_test_teardown(exits_while_proc_is_read_are_not_undone, end),
        cmocka_unit_test_teardown(after_missed_records_all_are_read_again_the_sampled_first, end),
        cmocka_unit_test_teardown(a_reset_frees_the_stacks, end),
        cmocka_unit_test_teardown(load_latency_gives_address_weight_and_source, end),
        cmocka_unit_test(sources_are_decoded_from_either_encoding),
        cmocka_unit_test_teardown(stacks_run_from_the_process_through_user_code_into_the_kernel,
                                  end),
        cmocka_unit_test_teardown(at_a_frequency_each_sample_weighs_its_period, end),
        cmocka_unit_test_teardown(samples_beyond_the_memory_limit_still_count, end),
        cmocka_unit_test_teardown(losses_and_throttles_count_since_the_reset, end),
        cmocka_unit_test_teardown(random_records_do_no_harm, end),
        cmocka_unit_test(the_log_keeps_the_newest_in_time_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

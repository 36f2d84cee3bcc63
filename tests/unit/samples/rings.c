/* Rings in plain memory, filled as the kernel would fill them. */
#include "samples/rings.h"

#include "common.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RING_SIZE = 64 << 10,
    RING_COUNT = 7,
    WORD = sizeof(uint64_t)
};

struct seen {
    uint64_t records;
    uint64_t last_time;
    uint64_t gaps;
    uint64_t records_before_gap;
};

static struct rings make_rings(int count, enum ring_role role)
{
    struct rings rings = {.budget = {.account = user_account(), .limit = SIZE_MAX}};
    for (int cpu = 0; cpu < count; cpu++) {
        int fd = memfd_create("ring", MFD_CLOEXEC);
        assert_int_equal(ftruncate(fd, getpagesize() + RING_SIZE), 0);
        assert_int_equal(rings_add(&rings, role, cpu, fd, RING_SIZE), 0);
        close(fd);
    }
    return rings;
}

static void put_word(struct ring *ring, uint64_t word)
{
    memcpy((char *)ring->data + ring->control->data_head % ring->size, &word, sizeof word);
    ring->control->data_head += sizeof word;
}

static void put_header(struct ring *ring, uint32_t type, size_t size)
{
    union {
        struct perf_event_header header;
        uint64_t word;
    } first = {.header = {.type = type, .size = (uint16_t)size}};
    put_word(ring, first.word);
}

static size_t time_index(uint32_t type, size_t words)
{
    return type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_OFFSET / WORD : words - 1;
}

/* Every word but the time tells its record and its place in it. Returns false if it is full. */
static bool put_record(struct ring *ring, uint32_t type, size_t words, uint64_t time)
{
    if (ring->control->data_head - ring->control->data_tail + words * WORD > ring->size)
        return false;
    put_header(ring, type, words * WORD);
    for (size_t i = 1; i < words; i++)
        put_word(ring, i == time_index(type, words) ? time : ~time - i);
    return true;
}

static void check_record(void *context, const struct ring *ring,
                         const struct perf_event_header *record)
{
    struct seen *seen = context;
    const uint64_t *word = (const uint64_t *)record;
    size_t words = record->size / WORD;
    uint64_t time = word[time_index(record->type, words)];
    assert_int_equal(time, ring->time_ns);
    assert_int_equal(time, seen->last_time + 1);
    for (size_t i = 1; i < words; i++)
        if (i != time_index(record->type, words))
            assert_int_equal(word[i], ~time - i);
    seen->last_time = time;
    seen->records++;
}

static void count_gap(void *context)
{
    struct seen *seen = context;
    seen->gaps++;
    seen->records_before_gap = seen->records;
}

static void drain(struct rings *rings, struct seen *seen)
{
    rings_drain(rings, &(struct ring_reader){check_record, count_gap, seen, 0});
}

static void records_come_whole_and_in_time_order(void **state)
{
    (void)state;
    uint64_t seed = 1;
    struct rings rings = make_rings(RING_COUNT, RING_SAMPLES);
    struct seen seen = {0};
    uint64_t time = 0;
    for (int round = 0; round < 300; round++) {
        for (uint64_t left = random_below(&seed, 600); left > 0; left--)
            time += put_record(&rings.all[random_below(&seed, RING_COUNT)],
                               random_below(&seed, 4) ? PERF_RECORD_SAMPLE : PERF_RECORD_THROTTLE,
                               4 + random_below(&seed, 300), time + 1);
        drain(&rings, &seen);
        assert_int_equal(seen.records, time);
    }
    assert_true(rings.all[0].tail > 100 * RING_SIZE);
    assert_int_equal(seen.gaps, 0);
    rings_free(&rings);
    assert_all_refunded();
}

static void a_record_of_impossible_size_is_skipped(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 8, 24, 36, 4096};
    struct rings rings = make_rings(1, RING_SAMPLES);
    struct seen seen = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(sizes); i++) {
        put_header(rings.all, PERF_RECORD_SAMPLE, sizes[i]);
        for (int word = 0; word < 8; word++)
            put_word(rings.all, 0);
        drain(&rings, &seen);
        put_record(rings.all, PERF_RECORD_SAMPLE, 4, i + 1);
        drain(&rings, &seen);
        assert_int_equal(seen.records, i + 1);
    }
    rings_free(&rings);
}

static void a_full_tracking_ring_is_a_gap_after_its_last_record(void **state)
{
    (void)state;
    struct rings rings = make_rings(1, RING_TRACKING);
    struct seen seen = {0};
    put_record(rings.all, PERF_RECORD_MMAP2, 20, 1);
    drain(&rings, &seen);
    assert_int_equal(seen.gaps, 0);
    uint64_t time = 1;
    while (put_record(rings.all, PERF_RECORD_MMAP2, 20, time + 1))
        time++;
    drain(&rings, &seen);
    put_record(rings.all, PERF_RECORD_MMAP2, 20, time + 1);
    drain(&rings, &seen);
    assert_int_equal(seen.gaps, 1);
    assert_int_equal(seen.records_before_gap, time);
    rings_free(&rings);
}

static void a_drain_that_is_out_of_time_can_be_continued(void **state)
{
    (void)state;
    struct rings rings = make_rings(2, RING_TRACKING);
    struct seen seen = {0};
    for (uint64_t time = 1; time <= 10; time++)
        put_record(&rings.all[time % 2], PERF_RECORD_FORK, 5, time);
    assert_false(rings_drain(&rings, &(struct ring_reader){check_record, count_gap, &seen, 1}));
    assert_int_equal(seen.records, 1);
    drain(&rings, &seen);
    assert_int_equal(seen.records, 10);
    rings_free(&rings);
}

static void a_ring_shrinks_before_it_is_refused(void **state)
{
    (void)state;
    struct rings rings = {.budget = {.account = user_account(), .limit = 3 * RING_SIZE + 1}};
    int fd = memfd_create("ring", MFD_CLOEXEC);
    assert_int_equal(rings_add(&rings, RING_SAMPLES, 0, fd, 16 * RING_SIZE), 0);
    assert_int_equal(rings.all[0].size, 2 * RING_SIZE);
    rings.budget.limit = rings.budget.used + 1000;
    assert_int_equal(rings_add(&rings, RING_SAMPLES, 1, fd, RING_SIZE), -EDQUOT);
    close(fd);
    rings_free(&rings);
    assert_all_refunded();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_come_whole_and_in_time_order),
        cmocka_unit_test(a_record_of_impossible_size_is_skipped),
        cmocka_unit_test(a_full_tracking_ring_is_a_gap_after_its_last_record),
        cmocka_unit_test(a_drain_that_is_out_of_time_can_be_continued),
        cmocka_unit_test(a_ring_shrinks_before_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

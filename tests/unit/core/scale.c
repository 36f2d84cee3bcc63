#include "counting/part.h"
#include "put.h"
#include "random.h"

#include <setjmp.h>

#include <cmocka.h>

static void assert_decimal(unsigned __int128 value, const char *expected)
{
    char text[WIDE_DECIMAL_BYTES + 1];
    *put_wide_decimal(text, value) = '\0';
    assert_string_equal(text, expected);
}

static void scaling_is_exact_beyond_a_double(void **state)
{
    (void)state;
    assert_decimal(reading_scaled((struct reading){9007199254740993, 6, 2, 0}),
                   "27021597764222979");
    assert_decimal(reading_scaled((struct reading){UINT64_MAX, UINT64_MAX, 1, 0}),
                   "340282366920938463426481119284349108225");
    assert_decimal(reading_scaled((struct reading){UINT64_MAX, 5, 5, 0}), "18446744073709551615");
    assert_decimal(reading_scaled((struct reading){10, 5, 3, 0}), "17");
}

static void scaling_is_within_half_of_the_quotient(void **state)
{
    (void)state;
    for (int i = 0; i < 100000; i++) {
        struct reading reading = {random_number(), random_number() / 2 + 1, 0, 0};
        reading.running_ns = random_number() % reading.enabled_ns + 1;
        unsigned __int128 exact = (unsigned __int128)reading.count * reading.enabled_ns;
        unsigned __int128 back = reading_scaled(reading) * reading.running_ns;
        assert_true(2 * (back > exact ? back - exact : exact - back) <= reading.running_ns);
    }
}

static void not_having_run_differs_from_starving(void **state)
{
    (void)state;
    assert_false(reading_is_starved((struct reading){0}));
    assert_true(reading_is_starved((struct reading){.enabled_ns = 1}));
}

static void parts_are_scaled_by_their_own_times(void **state)
{
    (void)state;
    struct total total = {0};
    total_add(&total, (struct reading){100, 10, 10, 0});
    total_add(&total, (struct reading){100, 1000, 100, 0});
    assert_int_equal(total.sum.count, 200);
    assert_decimal(total.scaled, "1100");
}

static void a_threads_cpus_are_scaled_as_one(void **state)
{
    (void)state;
    struct part *part = part_new(1, 2, 1);
    part->cells[0].gauges[0].raw = (struct reading){30, 100, 25, 0};
    part->cells[1].gauges[0].raw = (struct reading){90, 100, 75, 0};
    assert_decimal(reading_scaled(part_reading(part, 0, EVERY_VARIANT)), "120");
    part_zero(part);
    assert_int_equal(part_reading(part, 0, EVERY_VARIANT).count, 0);
    part->cells[0].gauges[0].raw = (struct reading){37, 200, 75, 0};
    part->cells[1].gauges[0].raw.enabled_ns = 200;
    assert_decimal(reading_scaled(part_reading(part, 0, EVERY_VARIANT)), "14");
    free(part);
}

static void an_interval_without_a_counter_joins_the_next(void **state)
{
    (void)state;
    struct estimate estimate = {0};
    estimate_advance(&estimate, (struct reading){1000, 20, 10, 0});
    estimate_advance(&estimate, (struct reading){1000, 50, 10, 0});
    assert_decimal(estimate.value, "2000");
    estimate_advance(&estimate, (struct reading){1010, 60, 20, 0});
    assert_decimal(estimate.value, "2040");
}

static void an_estimate_never_falls_below_itself_or_the_count(void **state)
{
    (void)state;
    struct estimate estimate = {0};
    struct reading now = {0};
    for (int i = 0; i < 100000; i++) {
        uint64_t running = random_number() % 1000;
        now = reading_plus(now, (struct reading){running ? random_number() % 100000 : 0,
                                                 running + random_number() % 1000, running, 0});
        unsigned __int128 before = estimate.value;
        estimate_advance(&estimate, now);
        assert_true(estimate.value >= before && estimate.value >= now.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_is_exact_beyond_a_double),
        cmocka_unit_test(scaling_is_within_half_of_the_quotient),
        cmocka_unit_test(not_having_run_differs_from_starving),
        cmocka_unit_test(parts_are_scaled_by_their_own_times),
        cmocka_unit_test(a_threads_cpus_are_scaled_as_one),
        cmocka_unit_test(an_interval_without_a_counter_joins_the_next),
        cmocka_unit_test(an_estimate_never_falls_below_itself_or_the_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

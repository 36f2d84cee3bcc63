#include "cpu_list.h"
#include "escape.h"
#include "put.h"
#include "random.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <setjmp.h>
#include <unistr.h>

#include <cmocka.h>

static void numbers_agree_with_printf(void **state)
{
    (void)state;
    for (int i = 0; i < 20000; i++) {
        uint64_t number = random_number();
        SCOPED_TEXT ours = {0};
        SCOPED_TEXT theirs = {0};
        text_add_decimal(&ours, number);
        text_add_hex(&ours, number);
        text_printf(&theirs, "%" PRIu64 "0x%" PRIx64, number, number);
        assert_string_equal(text_string(&ours), text_string(&theirs));
    }
}

static void decimals_are_right_at_every_length(void **state)
{
    (void)state;
    unsigned __int128 power = 1;
    for (int zeros = 1; zeros <= 38; zeros++) {
        power *= 10;
        char ours[3 * (WIDE_DECIMAL_BYTES + 1)];
        char *at = PUT_LITERAL(put_wide_decimal(ours, power - 1), " ");
        at = PUT_LITERAL(put_wide_decimal(at, power), " ");
        *put_digits(at, 1, (size_t)zeros) = '\0';
        SCOPED_TEXT theirs = {0};
        for (int i = 0; i < zeros; i++)
            text_add_char(&theirs, '9');
        text_printf(&theirs, " 1%0*d %0*d", zeros, 0, zeros, 1);
        assert_string_equal(ours, text_string(&theirs));
    }
}

static void a_text_stops_at_its_limit(void **state)
{
    (void)state;
    SCOPED_TEXT text = {.limit = 8};
    text_add(&text, "1234567");
    assert_int_equal(text.error, 0);
    text_printf(&text, "%d", 8);
    assert_int_equal(text.error, -EDQUOT);
    assert_string_equal(text_string(&text), "1234567");
}

static void assert_escaped(void (*escape)(struct text *, const char *), const char *input,
                           const char *expected)
{
    SCOPED_TEXT text = {0};
    escape(&text, input);
    assert_string_equal(text_string(&text), expected);
}

static void each_format_has_its_escapes(void **state)
{
    (void)state;
    const char *name = "a\"\t\n\\\x1b\xc3\xa9\xff";
    assert_escaped(escape_field, name, "a\"\\t\\n\\\\\\x1b\u00e9\\xff");
    assert_escaped(escape_json, name, "\"a\\\"\\t\\n\\\\\\u001B\u00e9\uFFFDff\"");
    assert_escaped(escape_prometheus, name, "\"a\\\"\t\\n\\\\\x1b\u00e9\uFFFDff\"");
    assert_escaped(escape_prometheus, "\uFFFDff", "\"\uFFFDef\uFFFDbf\uFFFDbdff\"");
    assert_escaped(escape_json, "", "\"\"");
    assert_escaped(escape_json, "page-faults", "\"page-faults\"");
}

static void any_bytes_stay_text(void **state)
{
    (void)state;
    for (int i = 0; i < 20000; i++) {
        char name[12] = {0};
        for (size_t at = 0; at < sizeof name - 1; at++)
            name[at] = (char)(random_number() % 255 + 1);
        SCOPED_TEXT field = {0};
        SCOPED_TEXT json = {0};
        SCOPED_TEXT label = {0};
        escape_field(&field, name);
        escape_json(&json, name);
        escape_prometheus(&label, name);
        assert_null(u8_check((const uint8_t *)field.data, field.length));
        assert_null(u8_check((const uint8_t *)label.data, label.length));
        assert_null(strpbrk(text_string(&field), "\t\n\r\x1b"));
        assert_null(strchr(text_string(&label), '\n'));
        json_t *parsed = json_loads(text_string(&json), JSON_DECODE_ANY, NULL);
        assert_non_null(parsed);
        if (!u8_check((const uint8_t *)name, strlen(name)) && !strstr(name, "\uFFFD"))
            assert_string_equal(json_string_value(parsed), name);
        json_decref(parsed);
    }
}

static void cpu_lists_keep_their_gaps(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        uint64_t mask = random_number();
        SCOPED_TEXT written = {0};
        for (int first = 0; first < 64; first++) {
            if (!(mask >> first & 1))
                continue;
            text_printf(&written, "%s%d", written.length ? "," : "", first);
            int last = first;
            while (last < 63 && (mask >> (last + 1) & 1))
                last++;
            if (last > first)
                text_printf(&written, "-%d", last);
            first = last;
        }
        text_add(&written, round % 2 ? "\r\n" : "");
        struct cpu_list list;
        assert_int_equal(cpu_list_parse(&list, text_string(&written)), 0);
        assert_int_equal(list.count, __builtin_popcountll(mask));
        for (int cpu = 0; cpu < 64; cpu++)
            assert_int_equal(cpu_list_has(&list, cpu), mask >> cpu & 1);
        cpu_list_free(&list);
    }
}

static void broken_cpu_lists_are_refused(void **state)
{
    (void)state;
    const char *const broken[] = {"x", "-1", "3-1", "1,1", "0,", "0-", "0 1", "0-99999999999"};
    for (size_t i = 0; i < ARRAY_LENGTH(broken); i++) {
        struct cpu_list list;
        assert_int_equal(cpu_list_parse(&list, broken[i]), -EINVAL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_agree_with_printf),
        cmocka_unit_test(decimals_are_right_at_every_length),
        cmocka_unit_test(a_text_stops_at_its_limit),
        cmocka_unit_test(each_format_has_its_escapes),
        cmocka_unit_test(any_bytes_stay_text),
        cmocka_unit_test(cpu_lists_keep_their_gaps),
        cmocka_unit_test(broken_cpu_lists_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

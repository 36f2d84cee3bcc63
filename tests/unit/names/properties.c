/* Seeded property tests. */
#include "invariants.h"
#include "names/field.h"
#include "names/native.h"
#include "support.h"

#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

static unsigned short seed[3] = {1, 2, 3};

static size_t below(size_t limit)
{
    return (size_t)(erand48(seed) * (double)limit);
}

static uint64_t random_word(void)
{
    return (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
}

#define ANY_OF(array) (array)[below(ARRAY_LENGTH(array))]

static const char *const events[] = {"cycles",
                                     "cs",
                                     "LLC-loads",
                                     "r1c2",
                                     "mem:0x1000",
                                     "@ipc",
                                     "@topdown",
                                     "mem-loads",
                                     "slots",
                                     "cpu::event=1",
                                     "cpu_atom::r3c",
                                     "msr::tsc",
                                     "uncore_imc::cas_count_read",
                                     "sched:sched_switch",
                                     "topdown:bad_spec_slots",
                                     "inst_retired",
                                     "spr::mem_trans_retired"};
static const char *const modifiers[] = {":u",      ":k",      ":pp",      ":period=7", ":freq=9",
                                        ":stack",  ":onexec", ":stopped", ":nofork",   ":tag=a",
                                        ":pinned", ":mg",     ":c=1",     ":ldlat=9",  ",umask=2",
                                        ":w",      ".any"};

static void make_name(struct text *name)
{
    for (size_t members = 1 + below(2); members--;) {
        text_add(name, ANY_OF(events));
        for (size_t count = below(3); count--;)
            text_add(name, ANY_OF(modifiers));
        text_add(name, members ? "+" : "");
    }
}

static void damaged_names_resolve_or_are_explained(void **state)
{
    (void)state;
    const char *hosts[] = {"sapphire-rapids", "alder-lake"};
    for (size_t i = 0; i < ARRAY_LENGTH(hosts); i++) {
        use_host(hosts[i]);
        put_tracepoints();
        unsigned resolved = 0;
        for (int round = 0; round < 1000; round++) {
            SCOPED_TEXT name = {0};
            make_name(&name);
            for (size_t damage = below(3); damage--;)
                name.data[below(name.length)] = ":.,+=/{}@0aZ"[below(12)];
            resolved += check_name(current_host(), text_string(&name), below(TARGET_CGROUP + 1));
        }
        assert_in_range(resolved, 30, 970);
    }
}

static struct spec *resolve_apart(const char *name)
{
    struct spec *spec = NULL;
    struct findings findings = {0};
    spec_resolve(current_host(), name, TARGET_SYSTEM, &spec, &findings);
    findings_free(&findings);
    return spec;
}

static void specs_are_equal_until_one_changes(void **state)
{
    (void)state;
    use_host("alder-lake");
    unsigned resolved = 0;
    for (int round = 0; round < 500; round++) {
        SCOPED_TEXT name = {0};
        make_name(&name);
        struct spec *one = resolve_apart(text_string(&name));
        struct spec *other = resolve_apart(text_string(&name));
        assert_true(spec_equals(one, other));
        if (!one)
            continue;
        resolved++;
        assert_false(spec_equals(one, NULL));
        size_t member = below(one->member_count);
        struct variant *variant = &one->variants[below(one->variant_count)];
        size_t change = below(4);
        if (change == 0)
            one->members[member].scale *= 2;
        else if (change == 1)
            one->members[member].resolved[0] ^= 1;
        else if (change == 2 && variant->cpus.count)
            variant->cpus.count--;
        else
            ((char *)&variant->attrs[member])[below(sizeof *variant->attrs)] ^= 1;
        assert_false(spec_equals(one, other));
        spec_free(one);
        spec_free(other);
    }
    assert_in_range(resolved, 20, 500);
}

static void any_bytes_are_explained(void **state)
{
    (void)state;
    use_host("ivy-bridge");
    for (size_t length = 0; length <= NAME_MAX + 1; length++) {
        SCOPED_TEXT any = {0};
        SCOPED_TEXT printable = {0};
        for (size_t i = 0; i < length; i++) {
            text_add_char(&any, (char)(1 + below(UCHAR_MAX)));
            text_add_char(&printable, (char)('0' + below('z' - '0')));
        }
        assert_false(check_name(current_host(), text_string(&any), TARGET_PROCESS));
        assert_false(check_name(current_host(), text_string(&printable), TARGET_PROCESS));
    }
}

static void check_piles_of_masks(struct request *request, const struct table_event *event)
{
    struct words masks = native_attribute_names(request, event, true);
    put_file("libpfm-pmus", event->table->name);
    for (int round = 0; round < 20; round++) {
        const char *name = event->name;
        for (size_t count = below(40); count--;) {
            const char *longer = say(request, "%s:%s", name, masks.items[below(masks.count)]);
            name = strlen(longer) <= NAME_MAX ? longer : name;
        }
        check_name(current_host(), name, TARGET_PROCESS);
    }
}

static void any_pile_of_masks_is_safe(void **state)
{
    (void)state;
    need_x86_tables();
    use_empty_host();
    size_t count = 0;
    struct request loading = {0};
    const struct table *tables = libpfm_tables(&loading, &count);
    size_t checked = 0;
    for (size_t i = 0; i < count; i++) {
        struct request request = {.name = ""};
        struct table_event event;
        if (libpfm_find_event(&request, &tables[i], "OFFCORE_RESPONSE_0", &event)) {
            check_piles_of_masks(&request, &event);
            checked++;
        }
        request_end(&request, 0);
    }
    assert_true(checked >= 10);
}

static void letter_case_changes_no_encoding(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    put_tracepoints();
    use_target(TARGET_SYSTEM);
    for (int round = 0; round < 300; round++) {
        SCOPED_TEXT name = {0};
        text_add(&name, ANY_OF(events));
        if (try_resolve(text_string(&name)))
            continue;
        struct perf_event_attr expected = *attr_of(text_string(&name));
        for (size_t i = 0; i < name.length; i++)
            name.data[i] = (char)(below(2) ? toupper(name.data[i]) : tolower(name.data[i]));
        assert_memory_equal(attr_of(text_string(&name)), &expected, sizeof expected);
    }
}

static void a_field_holds_exactly_its_value(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        uint64_t bits = random_word() >> below(64) | 1ULL << below(64);
        SCOPED_TEXT format = {0};
        text_add(&format, "config1");
        for (uint64_t left = bits; left;) {
            uint64_t rest = left & (left + (left & -left));
            text_printf(&format, "%c%d-%d", left == bits ? ':' : ',', __builtin_ctzll(left),
                        63 - __builtin_clzll(left ^ rest));
            left = rest;
        }
        struct field field;
        assert_true(field_parse(text_string(&format), &field));
        assert_int_equal(field.bits, bits);

        uint64_t value = random_word() & field_largest_value(&field);
        struct perf_event_attr attr = {0};
        field_store(&field, value, &attr);
        uint64_t gathered = 0;
        for (int bit = 63; bit >= 0; bit--)
            if (bits >> bit & 1)
                gathered = gathered << 1 | (attr.config1 >> bit & 1);
        assert_int_equal(gathered, value);
        assert_int_equal(attr.config | attr.config2 | (attr.config1 & ~bits), 0);
    }
}

static void *resolve_all(void *result)
{
    size_t *resolved = result;
    for (size_t i = 0; i < 20 * ARRAY_LENGTH(events); i++)
        *resolved += check_name(current_host(), events[i % ARRAY_LENGTH(events)], TARGET_SYSTEM);
    return NULL;
}

static void threads_get_the_same_answers(void **state)
{
    (void)state;
    use_host("sapphire-rapids");
    pthread_t threads[4];
    size_t resolved[ARRAY_LENGTH(threads)] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, resolve_all, &resolved[i]), 0);
    size_t expected = 0;
    resolve_all(&expected);
    for (size_t i = 0; i < ARRAY_LENGTH(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(resolved[i], expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(damaged_names_resolve_or_are_explained),
        NAMES_TEST(specs_are_equal_until_one_changes),
        NAMES_TEST(any_bytes_are_explained),
        NAMES_TEST(any_pile_of_masks_is_safe),
        NAMES_TEST(letter_case_changes_no_encoding),
        NAMES_TEST(a_field_holds_exactly_its_value),
        NAMES_TEST(threads_get_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

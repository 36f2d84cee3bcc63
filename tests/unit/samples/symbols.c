/* The parsers of symbol files and of /proc, and the tables that they fill. */
#include "common.h"
#include "symbols/debug_paths.h"
#include "symbols/proc_files.h"
#include "symbols/processes.h"
#include "symbols/symbol_table.h"
#include "symbols/target_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static void assert_name(const struct symbol_table *table, uint64_t offset, const char *expected)
{
    const struct range *range = symbol_table_find(table, offset);
    assert_string_equal(range ? table->names.data + range->name : "", expected);
}

static struct symbol_table table_of(int (*read_file)(struct symbol_table *table, int file),
                                    const char *text)
{
    int file = memfd_create("text", MFD_CLOEXEC);
    assert_int_equal(pwrite(file, text, strlen(text), 0), strlen(text));
    struct symbol_table table = {0};
    assert_int_equal(read_file(&table, file), 0);
    close(file);
    return table;
}

static void a_jit_map_names_only_what_it_covers(void **state)
{
    (void)state;
    struct symbol_table table = table_of(
        symbol_table_read_jit_map, "1000 100 old code\n\nnonsense\n2000 10\n3000 0 empty\n"
                                   "0x1020  0X10 Newer::method (int)\r\nffffffffffffffff 10 wraps\n"
                                   "4010 8 stale\n4000 100 last");
    assert_name(&table, 0xfff, "");
    assert_name(&table, 0x1000, "old code");
    assert_name(&table, 0x102f, "Newer::method (int)");
    assert_name(&table, 0x1030, "old code");
    assert_name(&table, 0x1100, "");
    assert_name(&table, 0x2000, "");
    assert_name(&table, 0x3000, "");
    assert_name(&table, 0x4010, "last");
    symbol_table_free(&table);
}

static void a_kernel_symbol_ends_at_the_next_or_with_its_module(void **state)
{
    (void)state;
    struct symbol_table table = table_of(
        symbol_table_read_kallsyms, "0000000000000000 T hidden\n"
                                    "0000000001000000 T __alias\n0000000001000000 T first\n"
                                    "000000000102fff0 t __pfx_second\n"
                                    "0000000001030000 t second\n0000000001040000 T _etext\n"
                                    "0000000002000000 D data\n"
                                    "0000000003100000 t other\t[b]\n"
                                    "fedcba9876543210 t high\t[c]\n"
                                    "0000000003020000 t last\t[a]\n0000000003000000 t long\t[a]\n");
    assert_name(&table, 0x10, "");
    assert_name(&table, 0x102ffef, "first");
    assert_name(&table, 0x102fff0, "");
    assert_name(&table, 0x103ffff, "second");
    assert_name(&table, 0x1040000, "");
    assert_name(&table, 0x2000000, "");
    assert_name(&table, 0x301ffff, "long");
    assert_name(&table, 0x3020010, "last");
    assert_name(&table, 0x3030000, "");
    assert_name(&table, 0xfedcba987654320f, "");
    assert_name(&table, 0xfedcba9876543210, "high");
    assert_true(kernel_range_is_loadable(&table, symbol_table_find(&table, 0x3100000)));
    assert_false(kernel_range_is_loadable(&table, symbol_table_find(&table, 0x1000000)));
    symbol_table_free(&table);
}

static void assert_demangled(const char *name, const char *expected)
{
    SCOPED_TEXT text = {0};
    demangle(name, &text);
    assert_string_equal(text_string(&text), expected);
}

static void names_are_demangled_within_a_limit(void **state)
{
    (void)state;
    assert_demangled("main", "main");
    assert_demangled("_Zbroken", "_Zbroken");
    assert_demangled("_ZNSt6vectorIiSaIiEE9push_backERKi",
                     "std::vector<int, std::allocator<int> >::push_back");
    assert_demangled("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write");
    assert_demangled("_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar");

    /* Each argument holds the one before it twice: 2^34 names in all. */
    SCOPED_TEXT bomb = {0};
    text_add(&bomb, "_Z1fI1aIiiE");
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *digit; digit++)
        text_printf(&bomb, "S0_IS%c_S%c_E", *digit, *digit);
    text_add(&bomb, "Evv");
    SCOPED_TEXT text = {0};
    demangle(text_string(&bomb), &text);
    assert_int_equal(text.length, NAME_LIMIT + 1);
    assert_memory_equal(text.data, "f<a<int, int>, a<a<", 19);
}

/* This program's own mapping that holds an address. */
static struct region region_of(uintptr_t address, struct text *path)
{
    SCOPED_TEXT maps = {0};
    SCOPED_TEXT regions = {0};
    assert_int_equal(text_read_file(&maps, AT_FDCWD, "/proc/self/maps"), 0);
    text_string(&maps);
    assert_int_equal(proc_parse_maps(maps.data, &regions), 0);
    struct region region = {0};
    for (size_t at = 0; address < region.start || address >= region.end;) {
        assert_true(at < regions.length);
        memcpy(&region, regions.data + at, sizeof region);
        text_clear(path);
        text_add(path, regions.data + at + sizeof region);
        at += sizeof region + path->length + 1;
    }
    return region;
}

static void only_the_mapped_file_is_opened_and_it_names_this_function(void **state)
{
    (void)state;
    uintptr_t here = (uintptr_t)only_the_mapped_file_is_opened_and_it_names_this_function;
    SCOPED_TEXT path = {0};
    struct origin origin = {.kind = OBJECT_FILE, .region = region_of(here, &path)};
    int root = target_open_root(&origin);
    assert_true(target_open_binary(&origin, root, "/etc/passwd") < 0);
    assert_true(target_open_binary(&origin, root, "/dev/zero") < 0);
    int file = target_open_binary(&origin, root, text_string(&path));
    struct symbol_table table = {0};
    assert_int_equal(symbol_table_read_elf(&table, file), 0);
    assert_name(&table, here + 4 - origin.region.start + origin.region.offset, __func__);
    symbol_table_free(&table);
    close(file);
    close(root);
}

static void assert_debug_paths(const struct debug_clues *clues, const char *binary,
                               const char *expected)
{
    SCOPED_TEXT all = {0};
    char path[PATH_MAX];
    for (int number = 0; number < DEBUG_PATH_COUNT; number++)
        if (debug_path(clues, binary, number, path))
            text_printf(&all, "%s ", path);
    assert_string_equal(text_string(&all), expected);
}

static void debug_files_are_sought_only_where_sound_clues_lead(void **state)
{
    (void)state;
    struct debug_clues clues = {.build_id = {3, {0x0a, 0xbc, 0x01}}, .name = "p.dbg"};
    assert_debug_paths(&clues, "/opt/p",
                       "/usr/lib/debug/.build-id/0a/bc01.debug /opt/p.dbg /opt/.debug/p.dbg "
                       "/usr/lib/debug/opt/p.dbg ");
    clues.build_id.size = BUILD_ID_LIMIT + 1;
    assert_debug_paths(&clues, "[vdso]", "");
    char deep[PATH_MAX] = "";
    memset(deep, '/', sizeof deep - 1);
    assert_debug_paths(&clues, deep, "");
    memset(clues.name, 'x', sizeof clues.name);
    assert_debug_paths(&clues, "/opt/p", "");
    assert_debug_paths(&(struct debug_clues){.name = "../p.dbg"}, "/opt/p", "");
    assert_debug_paths(&(struct debug_clues){0}, "/opt/p", "");
}

static void maps_lines_give_their_executable_regions(void **state)
{
    (void)state;
    char maps[] = "1000-2000 r--p 00000000 fe:01 7      /a\n"
                  "2000-3000 r-xp 00001000 103:a 99     /a\\012 b (deleted)\n"
                  "bad\n4000-\n";
    SCOPED_TEXT regions = {0};
    assert_int_equal(proc_parse_maps(maps, &regions), 0);
    struct region expected = {0x2000, 0x3000, 0x1000, {makedev(0x103, 0xa), 99, 0}};
    assert_int_equal(regions.length, sizeof expected + sizeof "/a\n b");
    assert_memory_equal(regions.data, &expected, sizeof expected);
    assert_string_equal(regions.data + sizeof expected, "/a\n b");
}

static void damaged_elf_files_do_no_harm(void **state)
{
    (void)state;
    SCOPED_TEXT whole = {0};
    int file = target_open_vdso();
    assert_true(file >= 0);
    SCOPED_TEXT path = {0};
    text_printf(&path, "/proc/self/fd/%d", file);
    assert_int_equal(text_read_file(&whole, AT_FDCWD, text_string(&path)), 0);
    uint64_t seed = 3;
    int named = 0;
    for (int round = 0; round < 3000; round++) {
        assert_int_equal(pwrite(file, whole.data, whole.length, 0), whole.length);
        for (int i = 0; i < round % 60; i++) {
            char byte = (char)random_below(&seed, 256);
            assert_int_equal(pwrite(file, &byte, 1, (off_t)random_below(&seed, whole.length)), 1);
        }
        if (round % 10 == 9)
            assert_int_equal(ftruncate(file, (off_t)random_below(&seed, whole.length)), 0);
        struct symbol_table table = {0};
        int result = symbol_table_read_elf(&table, file);
        assert_true(result == 0 || result == -ENOEXEC);
        for (uint64_t offset = 0; offset < whole.length; offset += 64) {
            const struct range *range = symbol_table_find(&table, offset);
            named += range && strlen(table.names.data + range->name) < table.names.length;
        }
        symbol_table_free(&table);
    }
    assert_true(named > 1000);
    close(file);
}

static void a_table_with_no_room_for_its_names_fails_cleanly(void **state)
{
    (void)state;
    int file = target_open_vdso();
    struct symbol_table table = {.names.limit = 1};
    assert_int_equal(symbol_table_read_elf(&table, file), -EDQUOT);
    symbol_table_free(&table);
    close(file);
}

static void an_address_space_agrees_with_a_plain_array(void **state)
{
    (void)state;
    enum {
        SIZE = 64
    };
    struct processes processes;
    assert_int_equal(processes_init(&processes, user_account()), 0);
    struct object *objects[] = {NULL, processes.vdso, processes.unknown};
    struct address_space space = {0};
    struct mapping model[SIZE] = {0};
    uint64_t seed = 4;
    for (int round = 0; round < 5000; round++) {
        uint64_t start = random_below(&seed, SIZE - 16);
        struct mapping mapping = {start, start + random_below(&seed, 16), random_below(&seed, 999),
                                  objects[random_below(&seed, ARRAY_LENGTH(objects))]};
        address_space_map(&space, &processes.objects, &mapping);
        for (uint64_t at = 0; at < SIZE; at++) {
            if (at >= mapping.start && at < mapping.end)
                model[at] = mapping;
            const struct mapping *found = address_space_find(&space, at);
            assert_int_equal(found != NULL, model[at].end != 0);
            assert_true(!found ||
                        (found->object == model[at].object &&
                         found->offset - found->start == model[at].offset - model[at].start));
        }
    }
    address_space_clear(&space, &processes.objects);
    assert_int_equal(processes.vdso->references, 1);
    processes_free(&processes);
    assert_all_refunded();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jit_map_names_only_what_it_covers),
        cmocka_unit_test(a_kernel_symbol_ends_at_the_next_or_with_its_module),
        cmocka_unit_test(names_are_demangled_within_a_limit),
        cmocka_unit_test(only_the_mapped_file_is_opened_and_it_names_this_function),
        cmocka_unit_test(debug_files_are_sought_only_where_sound_clues_lead),
        cmocka_unit_test(maps_lines_give_their_executable_regions),
        cmocka_unit_test(damaged_elf_files_do_no_harm),
        cmocka_unit_test(a_table_with_no_room_for_its_names_fails_cleanly),
        cmocka_unit_test(an_address_space_agrees_with_a_plain_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

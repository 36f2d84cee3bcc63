/* libpfm4's names. An x86 build of libpfm4 has the x86 tables only; a guest case covers Arm. */
#include "agreement.h"
#include "names/corrections.h"
#include "names/models.h"
#include "support.h"

static void use_x86_host(const char *name)
{
    need_x86_tables();
    use_host(name);
}

static void use_table(const char *table)
{
    use_x86_host("sandy-bridge");
    put_file("libpfm-pmus", table);
}

static void ivy_bridge_memory_events_get_default_masks(void **state)
{
    (void)state;
    use_x86_host("ivy-bridge");
    assert_encoding("mem_uops_retired", PERF_TYPE_RAW, 0x81d0, 0);
    assert_contains(assert_noted("mem_uops_retired", "default-umask")->why, "ALL_LOADS");
    assert_encoding("l2_lines_out", PERF_TYPE_RAW, 0x1f2, 0);
    const char *names[] = {"mem_uops_retired:all_loads", "MEM_UOPS_RETIRED.ALL_LOADS",
                           "IVB::mem_uops_retired:all_loads:u", "mem_uops_retired:0x81"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        assert_encoding(names[i], PERF_TYPE_RAW, 0x81d0, 0);
        assert_no_note(names[i]);
    }
    assert_string_equal(resolve(names[1])->members->identity, names[0]);
    use_table("snb");
    assert_encoding("mem_uops_retired", PERF_TYPE_RAW, 0x81d0, 0);
}

static void default_masks_come_in_order(void **state)
{
    (void)state;
    use_x86_host("ivy-bridge");
    assert_contains(assert_noted("uops_retired", "default-umask")->why, "libpfm4's default");
    assert_no_note("unhalted_core_cycles");
    assert_no_note("branch_instructions_retired");
    assert_contains(assert_refused("ld_blocks", "missing-umask")->fix, "STORE_FORWARD");
    use_table("skl");
    assert_refused("l2_lines_out", "missing-umask");
    use_table("spr");
    assert_contains(assert_noted("uops_issued", "default-umask")->why, "ANY");
}

static void masks_that_share_a_code_stay_apart(void **state)
{
    (void)state;
    use_x86_host("sandy-bridge");
    assert_encoding("uops_retired:stall_cycles", PERF_TYPE_RAW, 0x18001c2, 0);
    assert_string_equal(last_spec()->members->name, "uops_retired:stall_cycles");
    assert_encoding("uops_retired:total_cycles", PERF_TYPE_RAW, 0xa8001c2, 0);
    assert_string_equal(last_spec()->members->name, "uops_retired:total_cycles");
    assert_int_equal(resolve("uops_retired:stall_cycles+uops_retired:total_cycles")->member_count,
                     2);
    assert_refused("uops_retired:stall_cycles:total_cycles", "unsupported-modifier");
}

static void libpfms_own_modifiers(void **state)
{
    (void)state;
    use_x86_host("sandy-bridge");
    assert_encoding("uops_retired:all:c=010:i:e=1", PERF_TYPE_RAW, 0xa8401c2, 0);
    assert_encoding("l2_lines_in:I", PERF_TYPE_RAW, 0x1f1, 0);
    assert_encoding("l2_lines_in:i:i=1", PERF_TYPE_RAW, 0x8001f1, 0);
    const char *refused[] = {
        "uops_retired:I",     "uops_retired:C=1",         "uops_retired:H",
        "uops_retired:c=256", "uops_retired:c",           "uops_retired:c=4294967297",
        "uops_retired:i=2",   "uops_retired:0x100000001", "uops_retired:cpu=1",
        "uops_retired:",      "uops_retired:ldlat=3"};
    for (size_t i = 0; i < ARRAY_LENGTH(refused); i++)
        assert_refused(refused[i], "unsupported-modifier");
}

/* libpfm4 expands these masks to 69 words, and would write past its array of 64. */
static void too_many_masks_never_reach_libpfm(void **state)
{
    (void)state;
    use_table("bdw_ep");
    const char *name =
        "OFFCORE_RESPONSE_1:ANY_REQUEST:SNP_ANY:L3_HIT:LLC_HIT:L3_MISS:ANY_RFO:L3_HITMESF:WB:"
        "ANY_DATA:LLC_HITMESF:ANY_IFETCH:L3_MISS_REMOTE:HITM:OTHER:L3_MISS_REMOTE_DRAM:PF_RFO:"
        "STRM_ST:NO_SUPP:L3_HITM:L3_HITE:L3_HITS:L3_HITF:SPL_HIT:SNP_FWD:DMND_RFO:LLC_HITM";
    assert_contains(assert_refused(name, "unsupported-modifier")->why, "more than 48");
    assert_no_note("OFFCORE_RESPONSE_1:ANY_REQUEST:L3_HIT:L3_MISS:SNP_ANY:c=1:i:e");
}

static void load_latency_is_precise_by_default(void **state)
{
    (void)state;
    use_x86_host("sandy-bridge");
    const char *name = "mem_trans_retired:latency_above_threshold:ldlat=30:period=1000";
    assert_encoding(name, PERF_TYPE_RAW, 0x1cd, 30);
    assert_int_equal(last_spec()->member_count, 1);
    assert_int_equal(attr_of(name)->precise_ip, 2);
    assert_int_equal(attr_of(name)->sample_type,
                     PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC);
    assert_int_equal(attr_of("mem_trans_retired:latency_above_threshold:p:freq=9")->precise_ip, 1);
    assert_int_equal(attr_of("mem_uops_retired:all_loads:period=1000")->precise_ip, 0);
    assert_refused("mem_trans_retired:latency_above_threshold:ldlat=65536", "unsupported-modifier");
    put_file(DEVICES "cpu/caps/max_precise", "1");
    assert_int_equal(attr_of(name)->precise_ip, 1);

    use_table("skl");
    assert_encoding("mem_trans_retired", PERF_TYPE_RAW, 0x1cd, 3);
    assert_encoding("mem_trans_retired:ldlat=30", PERF_TYPE_RAW, 0x1cd, 30);
    use_host("sapphire-rapids");
    const struct spec *spec = resolve("mem_trans_retired:load_latency:period=1000");
    assert_true(spec->members->hidden);
    assert_int_equal(spec->variants->attrs->config, 0x8203);
}

static void both_names_of_the_latency_mask_work_on_every_cpu_with_either(void **state)
{
    (void)state;
    static const char *const tables[] = {"snb", "ivb", "hsw", "bdw", "skl", "icl", "spr"};
    for (size_t i = 0; i < ARRAY_LENGTH(tables); i++) {
        use_table(tables[i]);
        assert_encoding("mem_trans_retired:latency_above_threshold:ldlat=30:period=1000",
                        PERF_TYPE_RAW, 0x1cd, 30);
        assert_true(last_spec()->variants->attrs->sample_type & PERF_SAMPLE_DATA_SRC);
        assert_encoding("MEM_TRANS_RETIRED.LOAD_LATENCY", PERF_TYPE_RAW, 0x1cd, 3);
        assert_refused("uops_retired:load_latency", "unknown-event");
    }
}

static void wrong_encodings_are_put_right(void **state)
{
    (void)state;
    static const struct {
        const char *table;
        const char *name;
        uint64_t config;
        uint64_t config1;
    } intel[] = {
        {"spr", "TOPDOWN:BAD_SPEC_SLOTS", 0x4a4, 0},
        {"spr", "topdown.backend_bound_slots:c=1", 0x10002a4, 0},
        {"spr", "TOPDOWN:BR_MISPREDICT_SLOTS", 0x8a4, 0},
        {"spr", "TOPDOWN:MEMORY_BOUND_SLOTS", 0x10a4, 0},
        {"spr", "TOPDOWN:SLOTS", 0x400, 0},
        {"spr", "TOPDOWN:SLOTS_P", 0x1a4, 0},
        {"spr", "MEM_TRANS_RETIRED:STORE_SAMPLE", 0x2cd, 0},
        {"spr", "INST_RETIRED", 0x100, 0},
        {"spr", "UOPS_RETIRED:MS", 0x4c2, 8},
        {"spr", "INT_MISC:UNKNOWN_BRANCH_CYCLES", 0x40ad, 7},
        {"spr", "ARITH:INT_DIVIDER_ACTIVE", 0x10008b0, 0},
        {"spr", "ARITH:IDIV_ACTIVE:c=2", 0x20008b0, 0},
        {"spr", "EXE:AMX_BUSY", 0x2b7, 0},
        {"icl", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x2a4, 0},
        {"icl", "MEM_LOAD_MISC_RETIRED:UC", 0x4d4, 0},
        {"icx", "TOPDOWN:BR_MISPREDICT_SLOTS", 0x8a4, 0},
        {"icx", "MEM_LOAD_MISC_RETIRED", 0x4d4, 0},
    };
    use_table("");
    for (size_t i = 0; i < ARRAY_LENGTH(intel); i++) {
        put_file("libpfm-pmus", intel[i].table);
        assert_encoding(intel[i].name, PERF_TYPE_RAW, intel[i].config, intel[i].config1);
    }
    put_file("libpfm-pmus", "spr");
    assert_no_note("TOPDOWN:SLOTS");
}

/* Whether the encoding, as libpfm4 might give it for spr's BAD_SPEC_SLOTS, gets a note. */
static bool corrects_bad_speculation(uint64_t config)
{
    struct request request = {.name = ""};
    struct table_event event = {.table = &(struct table){.name = "spr"}, .name = "TOPDOWN"};
    struct table_encoding encoding = {.attr.config = config};
    words_add(&request, &encoding.masks, "BAD_SPEC_SLOTS");
    corrections_apply(&request, &event, &(struct words){0}, &encoding);
    assert_int_equal(encoding.attr.config, 0x4a4);
    return request_end(&request, findings_find(&request.findings, "libpfm-encoding") != NULL);
}

static void a_mended_libpfm_is_left_alone(void **state)
{
    (void)state;
    assert_true(corrects_bad_speculation(0x400));
    assert_false(corrects_bad_speculation(0x4a4));
}

static void every_name_of_every_core_table_agrees_with_libpfm(void **state)
{
    (void)state;
    use_table("");
    size_t count = 0;
    struct request loading = {0};
    const struct table *tables = libpfm_tables(&loading, &count);
    size_t names = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *table = tables[i].name;
        if (tables[i].uncore)
            continue;
        put_file("libpfm-pmus", table);
        struct agreement agreement = compare_with_libpfm(current_host(), table);
        wrong += agreement.wrong;
        /* The listed names, their aliases, and the events whose default they are. */
        bool listed = same_word(table, "spr") || same_word(table, "icl") || same_word(table, "icx");
        assert_in_range(agreement.corrected, 0, listed ? 14 : 0);
        names += agreement.names;
    }
    print_message("%zu names\n", names);
    assert_int_equal(wrong, 0);
    assert_true(names > 10000);
}

static void tables_of_other_cpus_do_not_resolve(void **state)
{
    (void)state;
    use_x86_host("zen3");
    assert_contains(assert_refused("mem_uops_retired:all_loads", "unknown-event")->why,
                    "Ivy Bridge");
    assert_null(findings_find(last_findings(), "libpfm-unknown-cpu"));
    assert_null(findings_find(last_findings(), "no-tracefs"));
    assert_refused("ivb::uops_retired", "unknown-pmu");
    use_host("ivy-bridge");
    assert_contains(assert_refused("snb::uops_retired", "unknown-pmu")->fix, "drop the prefix");

    struct host *live = NULL;
    assert_int_equal(host_open(NULL, &live), 0);
    assert_false(spec_is_event_name(live, "netburst::instr_retired:nbogusntag"));
    host_close(live);
}

static void misspelt_events_and_masks_get_the_real_name(void **state)
{
    (void)state;
    use_x86_host("ivy-bridge");
    assert_contains(assert_refused("mem_uops_retird:all_loads", "unknown-event")->fix,
                    "mean MEM_UOPS_RETIRED");
    assert_contains(assert_refused("ivb::uops_retierd", "unknown-event")->fix, "mean UOPS_RETIRED");
    assert_contains(assert_refused("mem_uops_retired:all_lods", "unknown-event")->fix,
                    "mean ALL_LOADS");
    assert_string_equal(
        assert_refused("mem_uops_retired.all_loads.stopped", "unsupported-modifier")->fix,
        "write :stopped");
}

static void a_cpu_that_libpfm_does_not_know_says_so(void **state)
{
    (void)state;
    use_x86_host("alder-lake");
    /* Alder Lake has both events; libpfm4 knows the first from older CPUs. */
    assert_refused("mem_load_retired:l1_hit", "libpfm-unknown-cpu");
    assert_lacks(findings_find(last_findings(), "unknown-event")->why, "other CPUs");
    assert_refused("serialization:non_c01_ms_scb", "libpfm-unknown-cpu");
    assert_contains(assert_refused("retired_sse_avx_flops", "unknown-event")->why, "other CPUs");
    assert_null(assert_refused("sched:sched_switch", "no-tracefs")->next);
    assert_refused("cycels", "unknown-event");
    assert_null(findings_find(last_findings(), "libpfm-unknown-cpu"));
}

static void what_a_recorded_host_cannot_tell_is_said(void **state)
{
    (void)state;
    use_x86_host("cortex-a57");
    assert_refused("l1d_cache_wb_victim", "unknown-event");
    assert_non_null(findings_find(last_findings(), "needs-live-host"));

    use_table("snb_ep\r\nsnbep_unc_imc0\r\nsnbep_unc_imc1\r");
    assert_refused("unc_m_cas_count:rd", "needs-cpu-target");
    use_target(TARGET_SYSTEM);
    assert_refused("snbep_unc_imc::unc_m_cas_count:rd", "needs-live-host");

    remove_path("libpfm-pmus");
    remove_path("proc/cpuinfo");
    reopen_host();
    assert_refused("uops_retired", "libpfm-unknown-cpu");
    assert_encoding("snb::uops_retired", PERF_TYPE_RAW, 0x1c2, 0);

    remove_path(HOST_PMUS);
    reopen_host();
    assert_refused("cpu::event=0xc2", "needs-live-host");
    assert_refused("@topdown", "needs-live-host");

    use_table("table_of_a_newer_libpfm");
    assert_refused("inst_retired", "needs-live-host");
}

static void assert_tables_exist(enum vendor vendor, long family, long stepping)
{
    struct cpu_facts cpu = {.vendor = vendor, .family = family, .stepping = stepping};
    size_t found = 0;
    for (; cpu.model <= UINT8_MAX; cpu.model++) {
        const char *table = models_table(&cpu);
        if (table && !libpfm_table(table))
            fail_msg("libpfm4 has no table %s", table);
        found += table != NULL;
    }
    assert_true(found > 0);
}

static void the_model_gives_the_table_where_a_tree_does_not(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"westmere-ex", "uops_retired", "wsm_dp::"},
        {"sandy-bridge", "uops_retired", "snb::"},
        {"ivy-bridge", "mem_uops_retired", "ivb::"},
        {"sapphire-rapids", "topdown:slots", "spr::"},
        {"zen3", "retired_instructions", "amd64_fam19h_zen3::"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
        use_x86_host(rows[i][0]);
        remove_path("libpfm-pmus");
        assert_contains(resolve(rows[i][1])->members->resolved, rows[i][2]);
    }
    assert_refused("ivb::uops_retired", "unknown-pmu");

    assert_tables_exist(VENDOR_INTEL, 6, 4);
    assert_tables_exist(VENDOR_INTEL, 6, 5);
    assert_tables_exist(VENDOR_AMD, 23, 0);
    assert_tables_exist(VENDOR_AMD, 25, 0);
}

static void the_newest_table_of_zen_comes_first(void **state)
{
    (void)state;
    use_table("amd64_fam17h\namd64_fam17h_zen1");
    assert_contains(resolve("retired_instructions")->members->resolved, "zen1::");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NAMES_TEST(ivy_bridge_memory_events_get_default_masks),
        NAMES_TEST(default_masks_come_in_order),
        NAMES_TEST(masks_that_share_a_code_stay_apart),
        NAMES_TEST(libpfms_own_modifiers),
        NAMES_TEST(too_many_masks_never_reach_libpfm),
        NAMES_TEST(load_latency_is_precise_by_default),
        NAMES_TEST(both_names_of_the_latency_mask_work_on_every_cpu_with_either),
        NAMES_TEST(wrong_encodings_are_put_right),
        NAMES_TEST(a_mended_libpfm_is_left_alone),
        NAMES_TEST(every_name_of_every_core_table_agrees_with_libpfm),
        NAMES_TEST(tables_of_other_cpus_do_not_resolve),
        NAMES_TEST(misspelt_events_and_masks_get_the_real_name),
        NAMES_TEST(a_cpu_that_libpfm_does_not_know_says_so),
        NAMES_TEST(what_a_recorded_host_cannot_tell_is_said),
        NAMES_TEST(the_model_gives_the_table_where_a_tree_does_not),
        NAMES_TEST(the_newest_table_of_zen_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The `host` file: the facts, then what they rule out. */
#include "refusals.h"
#include "rules.h"

static void write_known(struct text *out, const char *key, const char *value)
{
    findings_write_line(out, key, *value ? value : "unknown");
}

static const char *yes_or_no(long fact)
{
    if (fact == HOST_UNKNOWN)
        return "";
    return fact ? "yes" : "no";
}

static void write_cpu(const struct host *host, struct text *out)
{
    const struct cpu_facts *cpu = &host_facts(host)->cpu;
    SCOPED_TEXT value = {0};
    describe_cpu(cpu, &value);
    write_known(out, "cpu", text_string(&value));
    write_known(out, "cpu_name", cpu->name);
    text_clear(&value);
    long microcode = host_microcode(host);
    if (microcode != HOST_UNKNOWN)
        text_add_hex(&value, (uint64_t)microcode);
    write_known(out, "microcode", text_string(&value));
    host_read(host, &value, "sys/devices/system/cpu/online");
    write_known(out, "cpus_online", text_string(&value));
    write_known(out, "smt", yes_or_no(host_smt(host)));
    /* Only x86 has the flag. */
    write_known(out, "hypervisor",
                yes_or_no(*cpu->vendor_id ? (long)(cpu->flags & CPU_HYPERVISOR) : HOST_UNKNOWN));
}

static void write_pmus(const struct inquiry *inquiry, struct text *out)
{
    const struct host_facts *facts = inquiry->facts;
    SCOPED_TEXT value = {0};
    for (size_t i = 0; i < facts->core_count; i++)
        text_printf(&value, "%s%s", i ? ", " : "", facts->cores[i].name);
    if (lacks_core_pmu(facts))
        text_add(&value, "none");
    write_known(out, "core_pmus", text_string(&value));

    long max_precise = inquiry_max_precise(inquiry);
    if (max_precise != HOST_UNKNOWN)
        text_printf(out, "max_precise: %ld\n", max_precise);

    text_clear(&value);
    describe_pmus(inquiry->host, &value);
    write_known(out, "pmus", text_string(&value));
}

static void note_unknown_to_libpfm(const struct host *host, struct findings *findings)
{
    SCOPED_DRAFT draft = {
        .cause = "libpfm-unknown-cpu",
        .certainty = CERTAINTY_NOTE,
        .why = "libpfm4 has no table for this CPU, so the CPU's own event names are not known.",
        .fix = "Use generic names, raw codes or the kernel's aliases, or install a newer libpfm4.",
        .source = "libpfm4's list of active PMUs",
    };
    quote_machine(host_facts(host), &draft);
    draft_file(&draft, findings);
}

static void write_libpfm_pmus(const struct host *host, struct findings *findings, struct text *out)
{
    SCOPED_TEXT lines = {0};
    SCOPED_TEXT value = {0};
    int result = spec_write_libpfm_pmus(host, &lines);
    for (const char *name = text_string(&lines); *name; name += strspn(name, "\n")) {
        size_t length = strcspn(name, "\n");
        text_printf(&value, "%s%.*s", value.length ? ", " : "", (int)length, name);
        name += length;
    }
    bool known = !result && (host_is_live(host) || host_has(host, "libpfm-pmus"));
    /* ix86arch has only the few events that all Intel CPUs share. */
    if (known && host_facts(host)->core_count &&
        (!value.length || strcmp(text_string(&value), "ix86arch") == 0))
        note_unknown_to_libpfm(host, findings);
    if (known && !value.length)
        text_add(&value, "none");
    write_known(out, "libpfm_pmus", text_string(&value));
}

static void write_sysctls(const struct host *host, struct text *out)
{
    static const char *const names[] = {
        "perf_event_paranoid", "perf_event_max_sample_rate",
        "perf_event_mlock_kb", "perf_event_max_stack",
        "nmi_watchdog",
    };
    SCOPED_TEXT value = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        host_read(host, &value, HOST_SYSCTLS "/%s", names[i]);
        write_known(out, names[i], text_string(&value));
    }
}

/* Asks the kernel what the reader may count. */
static void find_rights(const struct attempt *attempt, struct findings *findings, struct text *out)
{
    int error = -experiment_try_dummy(attempt, false, true);
    bool kernel_mode = !error && !experiment_try_dummy(attempt, true, true);
    write_known(out, "may_count_user_mode", yes_or_no(!error));
    write_known(out, "may_count_kernel_mode", yes_or_no(kernel_mode));
    if (!error && !kernel_mode)
        note_user_only(attempt, findings);
    if (!error)
        error = -experiment_try_dummy(attempt, false, false);
    write_known(out, "may_count_cpus", yes_or_no(!error));
    if (error)
        diagnose_failure(attempt, &(struct failure){.error = error, .step = STEP_OPEN, .cpu = -1},
                         findings);
}

void diagnose_host(const struct host *host, const struct prober *prober, struct text *out)
{
    struct attempt attempt = {.host = host, .prober = prober, .kind = TARGET_SYSTEM};
    struct findings findings = {0};
    struct inquiry inquiry = inquiry_of_host(&attempt, &findings);
    write_cpu(host, out);
    write_known(out, "kernel", inquiry.facts->release);
    write_pmus(&inquiry, out);
    write_libpfm_pmus(host, &findings, out);
    write_sysctls(host, out);
    if (prober)
        find_rights(&attempt, &findings, out);
    rules_add_host_notes(&attempt, &findings);
    findings_write_blocks(&findings, out);
    findings_free(&findings);
}

/* The facts of a host and of an event, in the words that findings quote. */
#include "inquiry.h"

#include <ctype.h>

bool inquiry_quote_log(const struct inquiry *inquiry, const char *words, struct draft *draft)
{
    SCOPED_TEXT line = {0};
    if (!inquiry_find_log(inquiry, words, &line))
        return false;
    draft_quote(draft, "the kernel log says \"%s\"", text_string(&line));
    return true;
}

long quote_sysctl(const struct host *host, const char *name, struct draft *draft)
{
    long value = host_number(host, HOST_SYSCTLS "/%s", name);
    if (value != HOST_UNKNOWN)
        draft_quote(draft, "kernel.%s is %ld", name, value);
    return value;
}

void describe_cpu(const struct cpu_facts *cpu, struct text *out)
{
    if (cpu->family == HOST_UNKNOWN || cpu->model == HOST_UNKNOWN) {
        text_add(out, "unknown CPU");
    } else if (cpu->vendor == VENDOR_ARM) {
        text_printf(out, "Arm implementer 0x%lx part 0x%lx", cpu->family, cpu->model);
        if (cpu->stepping != HOST_UNKNOWN)
            text_printf(out, " r%ldp%ld", cpu->stepping >> 4, cpu->stepping & 0xf);
    } else {
        text_printf(out, "%s family %ld model %ld", cpu->vendor_id, cpu->family, cpu->model);
        if (cpu->stepping != HOST_UNKNOWN)
            text_printf(out, " stepping %ld", cpu->stepping);
    }
}

struct pmu_run {
    struct text *out;
    struct text first; /* the name that started the run */
    size_t stem;       /* its length without the number */
    size_t count;
};

static void end_run(struct pmu_run *run)
{
    const char *separator = run->out->length ? ", " : "";
    if (run->count == 1)
        text_printf(run->out, "%s%s", separator, text_string(&run->first));
    else if (run->count)
        text_printf(run->out, "%s%.*s* (%zu)", separator, (int)run->stem, text_string(&run->first),
                    run->count);
}

static int extend_run(void *context, const char *name)
{
    struct pmu_run *run = context;
    size_t stem = strlen(name);
    while (stem && isdigit((unsigned char)name[stem - 1]))
        stem--;
    if (!run->count || stem != run->stem || strncmp(name, text_string(&run->first), stem) != 0) {
        end_run(run);
        text_clear(&run->first);
        text_add(&run->first, name);
        run->stem = stem;
        run->count = 0;
    }
    run->count++;
    return run->first.error;
}

void describe_pmus(const struct host *host, struct text *out)
{
    struct pmu_run run = {.out = out};
    if (!host_list(host, HOST_PMUS, extend_run, &run))
        end_run(&run);
    text_free(&run.first);
}

void quote_code(const struct inquiry *inquiry, struct draft *draft)
{
    unsigned code = inquiry_code(inquiry);
    if (inquiry->facts->cpu.vendor == VENDOR_ARM)
        draft_quote(draft, "event 0x%02x", code);
    else
        draft_quote(draft, "event 0x%02x umask 0x%02x", code & 0xff, code >> 8);
}

void quote_machine(const struct host_facts *facts, struct draft *draft)
{
    SCOPED_TEXT cpu = {0};
    describe_cpu(&facts->cpu, &cpu);
    draft_quote(draft, "%s", text_string(&cpu));
    if (*facts->release)
        draft_quote(draft, "Linux %s", facts->release);
}

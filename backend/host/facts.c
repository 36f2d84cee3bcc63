#include "machine.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

long facts_parse_number(const char *string)
{
    char *end = NULL;
    errno = 0;
    long number = strtol(string, &end, strncasecmp(string, "0x", 2) == 0 ? 16 : 10);
    return errno || end == string || *end ? HOST_UNKNOWN : number;
}

bool host_field(const char *file, const char *key, struct text *value)
{
    size_t key_length = strlen(key);
    text_clear(value);
    for (const char *line = file; *line; line += strspn(line, "\n")) {
        const char *end = strchrnul(line, '\n');
        if (strncasecmp(line, key, key_length) == 0) {
            const char *colon = line + key_length + strspn(line + key_length, " \t");
            if (*colon == ':') {
                const char *start = colon + 1 + strspn(colon + 1, " \t");
                while (end > start && isspace((unsigned char)end[-1]))
                    end--;
                text_add_bytes(value, start, (size_t)(end - start));
                return !value->error;
            }
        }
        line = end;
    }
    return false;
}

/* Every number of proc/cpuinfo is unsigned and fits 32 bits; anything else is damage. */
static long number_field(const char *cpuinfo, const char *key)
{
    SCOPED_TEXT value = {0};
    host_field(cpuinfo, key, &value);
    long number = facts_parse_number(text_string(&value));
    return number < 0 || number > UINT32_MAX ? HOST_UNKNOWN : number;
}

static void string_field(const char *cpuinfo, const char *key, char out[FACT_SIZE])
{
    SCOPED_TEXT value = {0};
    host_field(cpuinfo, key, &value);
    (void)snprintf(out, FACT_SIZE, "%s", text_string(&value));
}

static unsigned parse_flags(const char *cpuinfo)
{
    static const struct {
        const char *word;
        enum cpu_flag flag;
    } known[] = {
        {"hypervisor", CPU_HYPERVISOR},
        {"pebs", CPU_PEBS},
        {"rtm", CPU_TSX},
        {"hle", CPU_TSX},
        {"ibs", CPU_IBS},
    };
    SCOPED_TEXT words = {0};
    if (!host_field(cpuinfo, "flags", &words) || !*text_string(&words))
        return 0;
    unsigned flags = 0;
    char *rest = words.data;
    for (const char *word = NULL; (word = strsep(&rest, " "));)
        for (size_t i = 0; i < ARRAY_LENGTH(known); i++)
            if (strcasecmp(word, known[i].word) == 0)
                flags |= known[i].flag;
    return flags;
}

static void parse_arm(const char *cpuinfo, struct cpu_facts *cpu)
{
    long variant = number_field(cpuinfo, "CPU variant");
    long revision = number_field(cpuinfo, "CPU revision");
    cpu->vendor = VENDOR_ARM;
    cpu->family = number_field(cpuinfo, "CPU implementer");
    cpu->model = number_field(cpuinfo, "CPU part");
    cpu->stepping = variant < 0 || revision < 0 ? HOST_UNKNOWN : variant << 4 | revision;
}

static void read_cpu(const struct host *host, struct cpu_facts *cpu)
{
    SCOPED_TEXT file = {0};
    const char *cpuinfo = host_read(host, &file, "proc/cpuinfo") ? "" : text_string(&file);
    long threads = number_field(cpuinfo, "siblings");
    long cores = number_field(cpuinfo, "cpu cores");
    *cpu = (struct cpu_facts){
        .family = number_field(cpuinfo, "cpu family"),
        .model = number_field(cpuinfo, "model"),
        .stepping = number_field(cpuinfo, "stepping"),
        .microcode = number_field(cpuinfo, "microcode"),
        .smt = threads > 0 && cores > 0 ? threads > cores : HOST_UNKNOWN,
        .flags = parse_flags(cpuinfo),
    };
    string_field(cpuinfo, "vendor_id", cpu->vendor_id);
    string_field(cpuinfo, "model name", cpu->name);
    if (strcasecmp(cpu->vendor_id, "GenuineIntel") == 0)
        cpu->vendor = VENDOR_INTEL;
    else if (strcasecmp(cpu->vendor_id, "AuthenticAMD") == 0)
        cpu->vendor = VENDOR_AMD;
    else if (number_field(cpuinfo, "CPU implementer") != HOST_UNKNOWN)
        parse_arm(cpuinfo, cpu);
}

static long parse_release(const char *release)
{
    enum {
        PART_LIMIT = 1000
    };
    char *end = NULL;
    long major = strtol(release, &end, 10);
    if (major <= 0 || major >= PART_LIMIT || *end != '.' || !isdigit((unsigned char)end[1]))
        return HOST_UNKNOWN;
    long minor = strtol(end + 1, NULL, 10);
    return minor < PART_LIMIT ? LINUX_RELEASE(major, minor) : HOST_UNKNOWN;
}

struct pmu_search {
    const struct host *host;
    struct host_facts *facts;
};

bool is_core_pmu_name(const char *name)
{
    return strcasecmp(name, "cpu") == 0 || strncasecmp(name, "cpu_", 4) == 0 ||
           strncasecmp(name, "armv", 4) == 0;
}

static int note_pmu(void *context, const char *name)
{
    const struct pmu_search *search = context;
    struct host_facts *facts = search->facts;
    /* Every kernel has this one, so a list without it is a part of the list. */
    facts->pmus_known |= strcmp(name, "software") == 0;
    if (facts->core_count == CORE_PMU_LIMIT || strlen(name) >= FACT_SIZE)
        return 0;
    /* Apple's have other names; but only a core PMU lists its `cpus`. */
    if (is_core_pmu_name(name) || host_has(search->host, HOST_PMUS "/%s/cpus", name)) {
        struct core_pmu *core = &facts->cores[facts->core_count++];
        (void)snprintf(core->name, sizeof core->name, "%s", name);
        core->type = host_number(search->host, HOST_PMUS "/%s/type", name);
    }
    return 0;
}

void facts_gather(const struct host *host, struct host_facts *facts)
{
    SCOPED_TEXT release = {0};
    read_cpu(host, &facts->cpu);
    if (!host_read(host, &release, HOST_SYSCTLS "/osrelease"))
        (void)snprintf(facts->release, sizeof facts->release, "%s", text_string(&release));
    facts->kernel = parse_release(facts->release);
    host_list(host, HOST_PMUS, note_pmu, &(struct pmu_search){host, facts});
}

long host_microcode(const struct host *host)
{
    struct cpu_facts now;
    read_cpu(host, &now);
    return now.microcode == HOST_UNKNOWN ? host->facts.cpu.microcode : now.microcode;
}

long host_smt(const struct host *host)
{
    long active = host_number(host, "sys/devices/system/cpu/smt/active");
    return active == 0 || active == 1 ? active : host->facts.cpu.smt;
}

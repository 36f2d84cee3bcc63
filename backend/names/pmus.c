#include "pmus.h"

#include "files.h"
#include "host_facts.h"

#include <ctype.h>
#include <errno.h>

struct words pmus_list(struct request *request)
{
    struct words pmus = {0};
    files_list(request, HOST_PMUS, &pmus);
    return pmus;
}

const char *pmus_path(struct request *request, const char *pmu, const char *file)
{
    return say(request, HOST_PMUS "/%s/%s", pmu, file);
}

const char *pmus_kind(struct request *request, const char *pmu)
{
    size_t length = strlen(pmu);
    while (length && isdigit((unsigned char)pmu[length - 1]))
        length--;
    if (!pmu[length] || length < 2 || pmu[length - 1] != '_')
        return pmu;
    return request_copy(request, pmu, length - 1);
}

struct words pmus_match(struct request *request, const struct words *pmus, const char *name)
{
    struct words units = {0};
    const char *exact = words_find(pmus, name);
    if (exact)
        words_add(request, &units, exact);
    for (size_t i = 0; !exact && i < pmus->count; i++)
        if (same_word(pmus_kind(request, pmus->items[i]), name))
            words_add(request, &units, pmus->items[i]);
    return units;
}

struct words pmus_first_units(struct request *request, const struct words *pmus)
{
    struct words firsts = {0};
    const char *previous = "";
    for (size_t i = 0; i < pmus->count; i++) {
        const char *kind = pmus_kind(request, pmus->items[i]);
        if (!same_word(kind, previous))
            words_add(request, &firsts, pmus->items[i]);
        previous = kind;
    }
    return firsts;
}

struct words pmus_cores(struct request *request)
{
    const struct host_facts *facts = host_facts(request->host);
    struct words cores = {0};
    /* The performance cores come first, since `info` shows the first encoding. */
    for (size_t i = 0; i < facts->core_count; i++)
        if (same_word(facts->cores[i].name, "cpu_core"))
            words_add(request, &cores, facts->cores[i].name);
    for (size_t i = 0; i < facts->core_count; i++)
        words_add_once(request, &cores, facts->cores[i].name);
    return cores;
}

struct words pmus_core_types(struct request *request)
{
    return host_facts(request->host)->core_count > 1 ? pmus_cores(request) : (struct words){0};
}

static bool read_type(struct request *request, const char *pmu, const char **content,
                      uint32_t *type)
{
    uint64_t number = 0;
    files_read(request, pmus_path(request, pmu, "type"), content);
    if (!parse_number(*content, &number) || number > UINT32_MAX)
        return false;
    *type = (uint32_t)number;
    return true;
}

const char *pmus_with_type(struct request *request, uint32_t type)
{
    struct words pmus = pmus_list(request);
    for (size_t i = 0; i < pmus.count; i++) {
        const char *content = NULL;
        uint32_t found = 0;
        if (read_type(request, pmus.items[i], &content, &found) && found == type)
            return pmus.items[i];
    }
    return NULL;
}

bool pmus_is_alias_name(const char *file)
{
    /* Files such as NAME.scale and NAME.unit say more about an alias. */
    return !strchr(file, '.');
}

struct words pmus_aliases(struct request *request, const char *pmu)
{
    struct words files = {0};
    struct words aliases = {0};
    files_list(request, pmus_path(request, pmu, "events"), &files);
    for (size_t i = 0; i < files.count; i++)
        if (pmus_is_alias_name(files.items[i]))
            words_add(request, &aliases, files.items[i]);
    return aliases;
}

struct words pmus_fields(struct request *request, const char *pmu)
{
    struct words fields = {0};
    files_list(request, pmus_path(request, pmu, "format"), &fields);
    return fields;
}

bool pmus_read_alias(struct request *request, const char *pmu, const char **alias,
                     const char **terms)
{
    return pmus_is_alias_name(*alias) &&
           files_read_entry(request, pmus_path(request, pmu, "events"), alias, terms) == 0;
}

static int read_cpus(struct request *request, struct encoding *encoding, const char *file)
{
    const char *path = pmus_path(request, encoding->pmu, file);
    int result = files_read(request, path, &encoding->cpus);
    /* Nothing is opened on a recorded host, so there any CPU can stand in for unknown ones. */
    if (result == -ENOENT && !host_is_live(request->host)) {
        encoding->cpus = "0";
        return 0;
    }
    struct cpu_list list = {0};
    result = result ? -EINVAL : cpu_list_parse(&list, encoding->cpus);
    cpu_list_free(&list);
    return result == -EINVAL ? files_refuse_broken(request, path, encoding->cpus) : result;
}

/* Sets the event's source, and the encoding's CPUs if it is bound to some. */
static int place(struct request *request, struct event *event, struct encoding *encoding)
{
    struct words cores = pmus_cores(request);
    if (words_find(&cores, encoding->pmu)) {
        event->source = SOURCE_CORE;
        return cores.count > 1 ? read_cpus(request, encoding, "cpus") : 0;
    }
    if (starts_with(encoding->pmu, "uncore") ||
        host_has(request->host, HOST_PMUS "/%s/cpumask", encoding->pmu)) {
        event->source = SOURCE_UNCORE;
        return read_cpus(request, encoding, "cpumask");
    }
    event->source = encoding->attr.type < PERF_TYPE_MAX ? SOURCE_KERNEL : SOURCE_OTHER;
    return 0;
}

int pmus_encode(struct request *request, struct event *event, const char *pmu,
                const struct perf_event_attr *attr)
{
    struct encoding *encoding = event_add_encoding(request, event);
    if (!encoding)
        return -ENOMEM;
    encoding->pmu = pmu;
    encoding->attr = *attr;
    const char *content = NULL;
    if (!read_type(request, pmu, &content, &encoding->attr.type))
        return files_refuse_broken(request, pmus_path(request, pmu, "type"), content);
    return place(request, event, encoding);
}

int pmus_encode_on_cores(struct request *request, struct event *event, const struct words *cores,
                         const struct perf_event_attr *attr)
{
    event->source = SOURCE_CORE;
    if (!cores->count)
        return event_encode(request, event, attr);
    for (size_t i = 0; i < cores->count; i++) {
        int result = pmus_encode(request, event, cores->items[i], attr);
        if (result)
            return result;
        struct encoding *last = event->encodings->prev;
        if (attr->type == PERF_TYPE_RAW)
            continue;
        /* A generic event keeps its type, and names its core type in the top of its config. */
        if (last->cpus)
            last->attr.config |= (uint64_t)last->attr.type << PERF_PMU_TYPE_SHIFT;
        last->attr.type = attr->type;
    }
    return 0;
}

int pmus_refuse_unrecorded(struct request *request)
{
    return REFUSE(request, .cause = "needs-live-host",
                  .why = "This name is looked up in sysfs, which the recorded tree leaves out.",
                  .evidence = "the tree has no PMU in " HOST_PMUS,
                  .fix = "record the host again with pmufs snapshot", .source = "/" HOST_PMUS);
}

int pmus_refuse_no_core(struct request *request)
{
    return REFUSE(request, .cause = "no-pmu",
                  .why =
                      "The name needs the CPU's counters, and the kernel has no driver for them. "
                      "That is usual in a virtual machine.",
                  .evidence = "sysfs shows no core PMU",
                  .fix = "have the hypervisor expose a PMU; software events, such as @os, work "
                         "without one",
                  .source = "/" HOST_PMUS);
}

#include "catalogue.h"

#include "entry.h"
#include "generic.h"
#include "pmus.h"
#include "presets.h"
#include "slow.h"
#include "tables.h"
#include "tracepoint.h"

#include <errno.h>

#define PRESET_DIRECTORY "preset"
#define TRACEPOINT_DIRECTORY "tracepoint"

enum section_kind {
    SECTION_NONE,
    SECTION_GENERIC,
    SECTION_PRESETS,
    SECTION_TRACEPOINTS,
    SECTION_SYSFS,
    SECTION_TABLE
};

/* A directory of the catalogue. */
struct section {
    enum section_kind kind;
    const char *pmu;
    const struct table *table; /* of the first unit */
};

static struct section find_section(struct request *request, const char *name)
{
    if (same_word(name, GENERIC_PMU))
        return (struct section){.kind = SECTION_GENERIC};
    if (same_word(name, PRESET_DIRECTORY))
        return (struct section){.kind = SECTION_PRESETS};
    if (same_word(name, TRACEPOINT_DIRECTORY))
        return (struct section){.kind = SECTION_TRACEPOINTS};
    struct words pmus = pmus_list(request);
    const char *pmu = words_find(&pmus, name);
    if (pmu)
        return (struct section){.kind = SECTION_SYSFS, .pmu = pmu};
    struct host_tables tables = tables_of_host(request);
    struct words kinds = tables_kinds(request, &tables);
    const char *kind = words_find(&kinds, name);
    struct words units = kind ? tables_match(request, &tables, kind) : (struct words){0};
    if (!units.count)
        return (struct section){0};
    return (struct section){SECTION_TABLE, kind, libpfm_table(units.items[0])};
}

static struct words list_sections(struct request *request)
{
    struct host_tables tables = tables_of_host(request);
    struct words names = tables_kinds(request, &tables);
    words_add(request, &names, GENERIC_PMU);
    words_add(request, &names, PRESET_DIRECTORY);
    words_add(request, &names, TRACEPOINT_DIRECTORY);
    struct words pmus = pmus_list(request);
    for (size_t i = 0; i < pmus.count; i++)
        if (pmus_aliases(request, pmus.items[i]).count)
            words_add_once(request, &names, pmus.items[i]);
    return names;
}

static void add_tracepoints(struct request *request, struct words *names)
{
    struct tracefs tracefs = tracefs_find(request);
    for (size_t i = 0; i < tracefs.subsystems.count; i++)
        /* These are the record types of ftrace's own tracers, and most have no id. */
        if (!same_word(tracefs.subsystems.items[i], "ftrace"))
            tracefs_add_names(request, &tracefs, tracefs.subsystems.items[i], names);
}

static struct words list_events(struct request *request, const struct section *section)
{
    struct words names = {0};
    if (section->kind == SECTION_GENERIC)
        generic_add_names(request, &names, false);
    else if (section->kind == SECTION_PRESETS)
        presets_add_names(request, &names);
    else if (section->kind == SECTION_TRACEPOINTS)
        add_tracepoints(request, &names);
    else if (section->kind == SECTION_SYSFS)
        names = pmus_aliases(request, section->pmu);
    else if (section->kind == SECTION_TABLE)
        libpfm_add_event_names(request, section->table, &names);
    return names;
}

int catalogue_list(const struct host *host, const char *pmu, catalogue_visitor visit, void *context)
{
    slow_work_ahead();
    struct request request = {.host = host, .name = ""};
    struct section section = pmu ? find_section(&request, pmu) : (struct section){0};
    struct words names = pmu ? list_events(&request, &section) : list_sections(&request);
    int result = pmu && !section.kind ? -ENOENT : request.shortage;
    for (size_t i = 0; i < names.count && !result; i++)
        result = visit(context, names.items[i]);
    return request_end(&request, result);
}

static bool find_tracepoint(struct request *request, const char *name, struct entry *entry)
{
    struct event event = {0};
    if (strchr(name, ':') != strrchr(name, ':') || tracepoint_resolve(request, name, &event))
        return false;
    *entry = (struct entry){.name = event.resolved, .description = "A kernel tracepoint"};
    return true;
}

static bool find_entry(struct request *request, const struct section *section, const char *name,
                       struct entry *entry)
{
    struct generic generic;
    const char *terms = NULL;
    switch (section->kind) {
    case SECTION_GENERIC:
        if (!generic_find(request, name, &generic))
            return false;
        *entry = (struct entry){.name = generic.name, .description = generic.description};
        return true;
    case SECTION_PRESETS:
        *entry = (struct entry){.name = name, .description = presets_description(name)};
        return entry->description;
    case SECTION_TRACEPOINTS:
        return find_tracepoint(request, name, entry);
    case SECTION_SYSFS:
        if (!pmus_read_alias(request, section->pmu, &name, &terms))
            return false;
        *entry = (struct entry){.name = say(request, "%s::%s", section->pmu, name),
                                .description = say(request, "The kernel's name for %s", terms),
                                .pmu = section->pmu};
        return true;
    case SECTION_TABLE:
        *entry = (struct entry){.name = say(request, "%s::%s", section->pmu, name)};
        if (!libpfm_find_event(request, section->table, name, &entry->native))
            return false;
        entry->description = entry->native.description;
        return true;
    default:
        return false;
    }
}

bool catalogue_has(const struct host *host, const char *pmu, const char *event)
{
    struct request request = {.host = host, .name = ""};
    struct section section = find_section(&request, pmu);
    struct entry entry;
    bool found = section.kind != SECTION_NONE;
    if (event)
        found = find_entry(&request, &section, event, &entry);
    else if (section.kind == SECTION_SYSFS)
        found = pmus_aliases(&request, section.pmu).count > 0;
    return request_end(&request, 0) == 0 && found;
}

int catalogue_write(const struct host *host, const struct prober *prober, const char *pmu,
                    const char *event, struct text *out)
{
    struct request request = {.host = host, .name = event};
    struct section section = find_section(&request, pmu);
    struct entry entry;
    if (!find_entry(&request, &section, event, &entry))
        return request_end(&request, -ENOENT);
    entry_write(&request, &entry, prober, out);
    return request_end(&request, out->error);
}

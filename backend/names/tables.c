#include "tables.h"

#include "files.h"
#include "generic.h"
#include "models.h"

#include <ctype.h>

static struct words read_recorded(struct request *request, struct host_tables *tables)
{
    const char *content = NULL;
    if (files_read(request, "libpfm-pmus", &content)) {
        const char *table = models_table(&host_facts(request->host)->cpu);
        tables->unknown = !table;
        content = table ? table : "";
    }
    struct words lines = words_split(request, content, "\n");
    struct words names = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = trimmed(request, lines.items[i]);
        if (libpfm_table(name))
            words_add_once(request, &names, name);
        else if (*name && !starts_with(name, GENERIC_PMU))
            words_add(request, &tables->missing, name);
    }
    return names;
}

struct host_tables tables_of_host(struct request *request)
{
    struct host_tables tables = {0};
    bool live = host_is_live(request->host);
    size_t count = 0;
    const struct table *all = libpfm_tables(request, &count);
    struct words recorded = live ? (struct words){0} : read_recorded(request, &tables);
    for (size_t i = 0; i < count; i++)
        if (live ? all[i].active : words_find(&recorded, all[i].name) != NULL)
            words_add(request, &tables.names, all[i].name);
    /* libpfm4 keeps its first table of Zen only for names that ask for it. */
    for (size_t i = 0; i + 1 < tables.names.count; i++) {
        const char *name = tables.names.items[i];
        if (same_word(name, "amd64_fam17h")) {
            tables.names.items[i] = tables.names.items[i + 1];
            tables.names.items[i + 1] = name;
        }
    }
    return tables;
}

const char *tables_kind(struct request *request, const char *name)
{
    size_t length = strlen(name);
    while (strstr(name, "_unc_") && isdigit((unsigned char)name[length - 1]))
        length--;
    return name[length] ? request_copy(request, name, length) : name;
}

struct words tables_match(struct request *request, const struct host_tables *tables,
                          const char *name)
{
    struct words units = {0};
    const char *exact = words_find(&tables->names, name);
    /* Where the host's tables are not known, the name's own word for them is taken. */
    const struct table *named = tables->unknown ? libpfm_table(name) : NULL;
    if (exact || named)
        words_add(request, &units, exact ? exact : named->name);
    for (size_t i = 0; !exact && i < tables->names.count; i++)
        if (same_word(tables_kind(request, tables->names.items[i]), name))
            words_add(request, &units, tables->names.items[i]);
    return units;
}

struct words tables_kinds(struct request *request, const struct host_tables *tables)
{
    struct words kinds = {0};
    for (size_t i = 0; i < tables->names.count; i++)
        words_add_once(request, &kinds, tables_kind(request, tables->names.items[i]));
    return kinds;
}

struct words tables_having(struct request *request, const char *event)
{
    struct words having = {0};
    size_t count = 0;
    const struct table *all = libpfm_tables(request, &count);
    for (size_t i = 0; i < count; i++)
        if (!all[i].uncore && libpfm_has_event(request, &all[i], event))
            words_add(request, &having, all[i].name);
    return having;
}

bool tables_know_model(const struct host_tables *tables)
{
    for (size_t i = 0; i < tables->names.count; i++) {
        const struct table *table = libpfm_table(tables->names.items[i]);
        if (!table->uncore && !same_word(table->name, ARCHITECTURAL_TABLE))
            return true;
    }
    return false;
}

const char *tables_describe(struct request *request, const struct words *names)
{
    struct words described = {0};
    for (size_t i = 0; i < names->count; i++) {
        const struct table *table = libpfm_table(names->items[i]);
        if (table && !table->uncore)
            words_add(request, &described,
                      say(request, "%s (%s)", table->name, table->description));
    }
    return words_list(request, &described);
}

const char *tables_evidence(struct request *request, const struct host_tables *tables)
{
    if (tables->unknown)
        return "the recorded host has no libpfm-pmus file";
    return say(request, "libpfm4's tables for this CPU: %s",
               tables_describe(request, &tables->names));
}

void tables_report_missing(struct request *request, const struct host_tables *tables,
                           enum certainty certainty)
{
    if (tables_know_model(tables))
        return;
    struct finding finding = {
        .cause = "libpfm-unknown-cpu",
        .certainty = certainty,
        .why = "This libpfm4 has no table for this CPU, so none of its native event names work.",
        .evidence = tables_evidence(request, tables),
        .fix = "use generic names (cycles), raw codes (r01c2) or the kernel's aliases and fields "
               "(see /pmu/events), or install a newer libpfm4",
        .source = "libpfm4, pfm_get_pmu_info",
    };
    if (tables->unknown) {
        finding.why = "It is not known which of libpfm4's tables describes the recorded CPU.";
        finding.fix = "put the table's name before the event, as in ivb::EVENT";
    } else if (tables->missing.count) {
        finding.cause = "needs-live-host";
        finding.why = "The libpfm4 here was built without the table of the recorded CPU.";
        finding.evidence =
            say(request, "libpfm-pmus names %.200s", words_list(request, &tables->missing));
        finding.fix = "run pmufs explain on a machine of that architecture";
    } else if (lacks_core_pmu(host_facts(request->host))) {
        finding.certainty = CERTAINTY_NOTE;
        finding.fix = "none here: the kernel has no core PMU either (see /pmu/host), so use "
                      "software events, tracepoints or breakpoints";
    }
    request_report(request, finding);
}

int spec_write_libpfm_pmus(const struct host *host, struct text *out)
{
    struct request request = {.host = host};
    struct host_tables tables = tables_of_host(&request);
    for (size_t i = 0; i < tables.names.count; i++)
        text_printf(out, "%s\n", tables.names.items[i]);
    for (size_t i = 0; i < tables.missing.count; i++)
        text_printf(out, "%s\n", tables.missing.items[i]);
    return request_end(&request, out->error);
}

#include "unknown.h"

#include "generic.h"
#include "host_facts.h"
#include "nearest.h"
#include "pmus.h"
#include "presets.h"
#include "tables.h"
#include "tracepoint.h"

#include <errno.h>

static struct words host_event_names(struct request *request, const struct host_tables *tables)
{
    struct words names = {0};
    generic_add_names(request, &names, true);
    presets_add_names(request, &names);
    struct words kinds = tables_kinds(request, tables);
    for (size_t i = 0; i < kinds.count; i++) {
        struct words units = tables_match(request, tables, kinds.items[i]);
        if (units.count)
            libpfm_add_event_names(request, libpfm_table(units.items[0]), &names);
    }
    struct words pmus = pmus_list(request);
    struct words firsts = pmus_first_units(request, &pmus);
    for (size_t i = 0; i < firsts.count; i++) {
        struct words aliases = pmus_aliases(request, firsts.items[i]);
        words_add_all(request, &names, &aliases);
    }
    return names;
}

/* Only AMD's tables tell their vendor by their names. */
static bool has_hosts_vendor(const struct request *request, const struct words *tables)
{
    enum vendor vendor = host_facts(request->host)->cpu.vendor;
    for (size_t i = 0; i < tables->count; i++)
        if (starts_with(tables->items[i], "amd64") == (vendor == VENDOR_AMD))
            return true;
    return false;
}

static int refuse_foreign(struct request *request, const struct host_tables *tables,
                          const char *head, const struct words *having, const char *suggestion)
{
    /* A CPU for which libpfm4 has no table may well have an event of its relatives. */
    bool unsure = !tables_know_model(tables) && has_hosts_vendor(request, having);
    REFUSE(request, .cause = "unknown-event",
           .certainty = unsure ? CERTAINTY_LIKELY : CERTAINTY_CONFIRMED,
           .why = say(request, "'%s' is an event of %s CPUs: %s.", head, unsure ? "these" : "other",
                      tables_describe(request, having)),
           .evidence = tables_evidence(request, tables),
           .fix = say(request, "%s" BROWSE, suggestion), .source = "libpfm4's event tables");
    tables_report_missing(request, tables, unsure ? CERTAINTY_CONFIRMED : CERTAINTY_NOTE);
    return -EINVAL;
}

/* "msr:tsc" has lost a colon, but "msr:read_msr" is a tracepoint. */
static bool lacks_second_colon(struct request *request, const struct words *words)
{
    if (words->count < 2)
        return false;
    struct words pmus = pmus_list(request);
    struct words units = pmus_match(request, &pmus, words->items[0]);
    if (!units.count)
        return libpfm_table(words->items[0]);
    const char *alias = head_of(request, words->items[1]);
    const char *terms = NULL;
    return strchr(alias, '=') || pmus_read_alias(request, units.items[0], &alias, &terms);
}

/* Names that a slip in the separators would have been: "msr:tsc", "cycles,instructions". */
static struct words respellings(struct request *request, const char *name,
                                const struct words *words, const struct words *known)
{
    struct words found = {0};
    struct words parts = words_split(request, name, ",");
    if (lacks_second_colon(request, words))
        words_add(request, &found, say(request, "%s:%s", words->items[0], strchr(name, ':')));
    else if (parts.count > 1 && words_find(known, head_of(request, name)))
        words_add(request, &found, words_join(request, &parts, "+"));
    return found;
}

static int refuse_name(struct request *request, const struct host_tables *tables, const char *head,
                       const struct words *nearest, bool unsure)
{
    return REFUSE(
        request, .cause = "unknown-event",
        .certainty = unsure ? CERTAINTY_LIKELY : CERTAINTY_CONFIRMED,
        .why = say(request, "No generic, native or kernel event on this host is named '%s'.", head),
        .evidence = tables_evidence(request, tables),
        .fix = say(request, "%s" BROWSE, did_you_mean(request, nearest)));
}

int unknown_event(struct request *request, const char *name)
{
    struct words words = words_split(request, name, ":");
    if (request->any_target || !words.count)
        return -EINVAL;
    const char *head = head_of(request, name);
    struct host_tables tables = tables_of_host(request);
    struct words known = host_event_names(request, &tables);
    struct words having = tables_having(request, head);
    if (having.count)
        return refuse_foreign(request, &tables, head, &having, suggest(request, &known, head));
    struct words nearest = respellings(request, name, &words, &known);
    if (nearest.count)
        return refuse_name(request, &tables, words.items[0], &nearest, false);

    nearest = nearest_spellings(request, &known, head);
    bool two_parts = words.count > 1 && !modifiers_recognise(request, words.items[1]);
    struct tracefs tracefs = tracefs_find(request);
    if (two_parts &&
        (words_find(&tracefs.subsystems, head) ||
         (!nearest.count && nearest_spellings(request, &tracefs.subsystems, head).count)))
        return tracefs_refuse(request, &tracefs, name);

    bool may_be_tracepoint = two_parts && !tracefs.root;
    /* A recorded CPU may well have the event, if its table is not known or not in this libpfm4. */
    bool unsure = (may_be_tracepoint && !nearest.count) ||
                  ((tables.unknown || tables.missing.count) && !tables_know_model(&tables));
    if (!nearest.count)
        tracefs_add_namesakes(request, &tracefs, two_parts ? words.items[1] : head, &nearest);
    if (!nearest.count)
        nearest = nearest_names(request, &known, head);
    /* EVENT:MASK of a CPU with no table looks just like a tracepoint, and is more often meant. */
    if (may_be_tracepoint && !nearest.count)
        tables_report_missing(request, &tables, CERTAINTY_LIKELY);
    if (may_be_tracepoint)
        tracefs_report_missing(request, &tracefs,
                               nearest.count ? CERTAINTY_NOTE : CERTAINTY_LIKELY);
    refuse_name(request, &tables, words.items[0], &nearest, unsure);
    if (!may_be_tracepoint && !nearest.count)
        tables_report_missing(request, &tables, CERTAINTY_LIKELY);
    return -EINVAL;
}

int unknown_event_in_table(struct request *request, const char *table, const char *name)
{
    const char *head = head_of(request, name);
    struct words names = {0};
    if (libpfm_table(table))
        libpfm_add_event_names(request, libpfm_table(table), &names);
    else
        generic_add_names(request, &names, true);
    struct words having = tables_having(request, head);
    const char *kind = tables_kind(request, table);
    return REFUSE(
        request, .cause = "unknown-event", .why = say(request, "%s has no event '%s'.", kind, head),
        .evidence = say(request, "CPUs that have it: %s", tables_describe(request, &having)),
        .fix = say(request, "%sList its events with: ls /pmu/events/%s",
                   suggest(request, &names, head), kind),
        .source = "libpfm4's event tables");
}

#include "unknown.h"

#include "files.h"
#include "generic.h"
#include "nearest.h"
#include "pmus.h"
#include "presets.h"
#include "sysfs.h"
#include "tables.h"
#include "tracepoint.h"

#include <errno.h>

#define BROWSE "Search this host's events with: grep -ril WORD /pmu/events"

enum {
    DESCRIBED_KINDS_LIMIT = 3
};

static const char *head_of(struct request *request, const char *name)
{
    return request_copy(request, name, strcspn(name, ":.,"));
}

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

static const char *describe_tables(struct request *request, const struct words *names)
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

static const char *tables_evidence(struct request *request, const struct host_tables *tables)
{
    if (tables->unknown)
        return "the recorded host has no libpfm-pmus file";
    return say(request, "libpfm4's tables for this CPU: %s",
               describe_tables(request, &tables->names));
}

/* Says why no native name at all can work, if that is so. */
static void report_missing_table(struct request *request, const struct host_tables *tables,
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
    } else if (host_is_live(request->host) && !pmus_cores(request).count) {
        finding.fix = "none here: the kernel has no core PMU either (see /pmu/host), so use "
                      "software events, tracepoints or breakpoints";
    }
    request_report(request, finding);
}

/* A recorded CPU may well have the event, if its table is not known or not in this libpfm4. */
static bool lacks_recorded_table(const struct host_tables *tables)
{
    return (tables->unknown || tables->missing.count) && !tables_know_model(tables);
}

static int refuse_foreign(struct request *request, const struct host_tables *tables,
                          const char *head, const struct words *having, const char *suggestion)
{
    bool unsure = lacks_recorded_table(tables);
    REFUSE(request, .cause = "unknown-event",
           .certainty = unsure ? CERTAINTY_LIKELY : CERTAINTY_CONFIRMED,
           .why = say(request, "'%s' is an event of %s CPUs: %s.", head, unsure ? "these" : "other",
                      describe_tables(request, having)),
           .evidence = tables_evidence(request, tables),
           .fix = say(request, "%s" BROWSE, suggestion), .source = "libpfm4's event tables");
    report_missing_table(request, tables, CERTAINTY_CONFIRMED);
    return -EINVAL;
}

static int refuse_tracepoint(struct request *request, const struct tracefs *tracefs,
                             const struct words *subsystems, const struct words *words)
{
    struct words names = {0};
    for (size_t i = 0; i < subsystems->count; i++)
        tracefs_add_names(request, tracefs, subsystems->items[i], &names);
    const char *name = words->count > 1 ? words->items[1] : "";
    const char *typed = say(request, "%s:%s", words->items[0], name);
    struct words nearest = nearest_spellings(request, &names, typed);
    if (!nearest.count)
        tracefs_add_namesakes(request, tracefs, name, &nearest);
    if (!nearest.count)
        nearest = nearest_names(request, &names, name);
    return REFUSE(request, .cause = "unknown-event",
                  .why = say(request, "This kernel has no tracepoint '%s'.", typed),
                  .evidence = say(request, "/%s/events has no such entry", tracefs->root),
                  .fix = say(request, "%sList the subsystem with: ls /pmu/events/tracepoint/%s:*",
                             did_you_mean(request, &nearest), subsystems->items[0]));
}

/* Names that a slip in the separators would have been: "msr:tsc", "cycles,instructions". */
static void add_respellings(struct request *request, const char *name, const struct words *known,
                            struct words *nearest)
{
    struct words parts = words_split(request, name, ",");
    if (parts.count > 1 && words_find(known, head_of(request, name)))
        words_add(request, nearest, words_join(request, &parts, "+"));
    const char *colon = strchr(name, ':');
    const char *head = head_of(request, name);
    struct words pmus = pmus_list(request);
    if (colon && (pmus_match(request, &pmus, head).count || libpfm_table(head)))
        words_add(request, nearest, say(request, "%s:%s", head, colon));
}

/* The subsystem that the name means, or those that it may be a misspelling of. */
static struct words meant_subsystems(struct request *request, const struct tracefs *tracefs,
                                     const char *head, bool guess)
{
    struct words subsystems = {0};
    const char *exact = words_find(&tracefs->subsystems, head);
    if (exact)
        words_add(request, &subsystems, exact);
    return exact || !guess ? subsystems : nearest_spellings(request, &tracefs->subsystems, head);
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

    struct words nearest = {0};
    add_respellings(request, name, &known, &nearest);
    if (!nearest.count)
        nearest = nearest_spellings(request, &known, head);
    bool two_parts = words.count > 1 && !modifiers_recognise(request, words.items[1]);
    struct tracefs tracefs = tracefs_find(request);
    struct words subsystems = meant_subsystems(request, &tracefs, head, !nearest.count);
    if (two_parts && subsystems.count)
        return refuse_tracepoint(request, &tracefs, &subsystems, &words);

    bool may_be_tracepoint = two_parts && !tracefs.root;
    bool is_tracepoint = may_be_tracepoint && !nearest.count;
    if (may_be_tracepoint)
        tracefs_report_missing(request, &tracefs,
                               is_tracepoint ? CERTAINTY_CONFIRMED : CERTAINTY_LIKELY);
    if (!nearest.count)
        tracefs_add_namesakes(request, &tracefs, two_parts ? words.items[1] : head, &nearest);
    if (!nearest.count)
        nearest = nearest_names(request, &known, head);
    bool unsure = is_tracepoint || lacks_recorded_table(&tables);
    REFUSE(request, .cause = "unknown-event",
           .certainty = unsure ? CERTAINTY_LIKELY : CERTAINTY_CONFIRMED,
           .why = say(request, "No generic, native or kernel event on this host is named '%s'.",
                      words.items[0]),
           .evidence = tables_evidence(request, &tables),
           .fix = say(request, "%s" BROWSE, did_you_mean(request, &nearest)));
    if (!nearest.count)
        report_missing_table(request, &tables, CERTAINTY_LIKELY);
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
        .evidence = say(request, "CPUs that have it: %s", describe_tables(request, &having)),
        .fix = say(request, "%sList its events with: ls /pmu/events/%s",
                   suggest(request, &names, head), kind),
        .source = "libpfm4's event tables");
}

static int refuse_foreign_table(struct request *request, const struct host_tables *tables,
                                const struct table *table, const char *rest)
{
    const char *fix = BROWSE;
    for (size_t i = 0; i < tables->names.count; i++)
        if (libpfm_has_event(request, libpfm_table(tables->names.items[i]), head_of(request, rest)))
            fix = say(request, "this host has an event of that name, so drop the prefix: %s", rest);
    REFUSE(request, .cause = "unknown-pmu",
           .why = say(request, "%s is libpfm4's table for %s, which this host does not have.",
                      table->name, table->description),
           .evidence = tables_evidence(request, tables), .fix = fix,
           .source = "libpfm4, pfm_get_pmu_info");
    report_missing_table(request, tables, CERTAINTY_LIKELY);
    return -EINVAL;
}

/* Kinds of unit that do the same job under different names on different CPUs. */
static const char *const counterparts[] = {
    "uncore_imc uncore_mbox uncore_imc_free_running amd_umc amd_df",
    "uncore_cha uncore_cbox amd_l3",
    "uncore_upi uncore_qpi uncore_rbox",
    "uncore_ha uncore_bbox uncore_m2m",
    "uncore_pcu uncore_wbox",
    "cpu cpu_core cpu_atom",
};

static struct words counterparts_of(struct request *request, const struct words *pmus,
                                    const char *kind)
{
    struct words found = {0};
    /* A unit that does not exist, of a kind that does. */
    if (pmus_match(request, pmus, kind).count)
        words_add(request, &found, kind);
    for (size_t i = 0; i < ARRAY_LENGTH(counterparts) && !found.count; i++) {
        struct words row = words_split(request, counterparts[i], " ");
        for (size_t j = 0; j < row.count && words_find(&row, kind); j++)
            if (pmus_match(request, pmus, row.items[j]).count)
                words_add(request, &found, row.items[j]);
    }
    return found.count || !same_word(kind, "cpu") ? found : pmus_cores(request);
}

static const char *describe_kinds(struct request *request, const struct words *pmus,
                                  const struct words *kinds)
{
    struct words lines = {0};
    for (size_t i = 0; i < kinds->count && i < DESCRIBED_KINDS_LIMIT; i++) {
        struct words units = pmus_match(request, pmus, kinds->items[i]);
        if (!units.count) {
            words_add(request, &lines, say(request, "use %s", kinds->items[i]));
            continue;
        }
        const char *sum =
            units.count > 1 ? say(request, " (or %s for their sum)", kinds->items[i]) : "";
        words_add(request, &lines,
                  say(request, "use %s%s; %s", words_list(request, &units), sum,
                      sysfs_describe(request, units.items[0])));
    }
    return words_join(request, &lines, ". Or ");
}

int unknown_pmu(struct request *request, const char *pmu, const char *rest)
{
    if (request->any_target)
        return -EINVAL;
    struct host_tables tables = tables_of_host(request);
    if (libpfm_table(pmu))
        return refuse_foreign_table(request, &tables, libpfm_table(pmu), rest);

    struct words pmus = pmus_list(request);
    struct words kinds = tables_kinds(request, &tables);
    struct words firsts = pmus_first_units(request, &pmus);
    for (size_t i = 0; i < firsts.count; i++)
        words_add(request, &kinds, pmus_kind(request, firsts.items[i]));
    const char *kind = pmus_kind(request, pmu);
    struct words meant = counterparts_of(request, &pmus, kind);
    if (!meant.count)
        meant = nearest_names(request, &kinds, kind);
    const char *fix = describe_kinds(request, &pmus, &meant);
    if (!meant.count) {
        struct tracefs tracefs = tracefs_find(request);
        if (words_find(&tracefs.subsystems, pmu))
            fix = say(request, "a tracepoint has one colon: %s:%s", pmu, rest);
        else if (!pmus.count && !host_is_live(request->host) && files_is_entry_name(pmu))
            return pmus_refuse_unrecorded(request);
        else
            fix = "name one of this host's PMUs; ls /pmu/events lists those with events";
    }
    bool no_uncore = starts_with(pmu, "uncore") && !nearest_names(request, &kinds, "uncore").count;
    REFUSE(request, .cause = "unknown-pmu",
           .why = say(request, "This host has no PMU named '%s'.%s", pmu,
                      no_uncore ? " It has no uncore PMU at all: the driver (intel_uncore) is not "
                                  "loaded, and never loads in a virtual machine."
                                : ""),
           .evidence = say(request, "its PMUs, by kind: %s", words_list(request, &kinds)),
           .fix = fix, .source = "/" HOST_PMUS);
    if (words_find(&tables.missing, pmu))
        report_missing_table(request, &tables, CERTAINTY_CONFIRMED);
    return -EINVAL;
}

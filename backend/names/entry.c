#include "entry.h"

#include "hash.h"
#include "native.h"
#include "pmus.h"
#include "slow.h"

#include <errno.h>
#include <inttypes.h>

/* Something to know about an event, and the masks that it holds for. */
struct caveat {
    const char *cause;
    const char *why;
    struct words masks;
    struct caveat *next;
};

/* A name that the entry stands for, resolved. */
struct trial {
    int error;
    struct spec *spec;
    struct findings findings;
    struct attempt attempt;
};

static void trial_begin(struct request *request, const char *name, struct trial *trial)
{
    *trial = (struct trial){0};
    trial->error = spec_resolve(request->host, name, TARGET_SYSTEM, &trial->spec, &trial->findings);
    if (trial->error && trial->error != -EINVAL)
        request->shortage = trial->error;
    trial->attempt = (struct attempt){
        .host = request->host,
        .spec = trial->spec,
        .kind = trial->spec && trial->spec->uncore ? TARGET_SYSTEM : TARGET_PROCESS,
    };
}

static void trial_end(struct request *request, struct trial *trial)
{
    if (trial->findings.incomplete)
        request->shortage = -ENOMEM;
    findings_free(&trial->findings);
    spec_free(trial->spec);
}

static const char *encoding_of(struct request *request, const struct spec *spec)
{
    const struct perf_event_attr *attr = spec->variants[0].attrs;
    const char *config = say(request, "config=0x%" PRIx64, (uint64_t)attr->config);
    if (!attr->config1)
        return config;
    return say(request, "%s config1=0x%" PRIx64, config, (uint64_t)attr->config1);
}

static bool is_tracepoint(const struct spec *spec)
{
    return spec->variants[0].attrs->type == PERF_TYPE_TRACEPOINT;
}

static void collect_caveats(struct request *request, struct trial *trial, const char *mask,
                            struct caveat **caveats)
{
    if (!trial->spec || is_tracepoint(trial->spec))
        return;
    diagnose_opened(&trial->attempt, false, &trial->findings);
    for (const struct finding *found = trial->findings.first; found; found = found->next) {
        struct caveat *caveat = *caveats;
        while (caveat && strcmp(caveat->why, found->why) != 0)
            caveat = caveat->next;
        if (!caveat) {
            caveat = request_alloc(request, sizeof *caveat);
            if (!caveat)
                return;
            caveat->cause = found->cause;
            caveat->why = request_copy(request, found->why, strlen(found->why));
            LL_APPEND(*caveats, caveat);
        }
        if (mask)
            words_add(request, &caveat->masks, mask);
    }
}

static const char *refusal(struct request *request, const struct findings *findings)
{
    const struct finding *first = findings->first;
    return first ? say(request, "no (%s): %s", first->cause, first->why) : "no";
}

static const char *probe(struct request *request, struct trial *trial, const struct prober *prober)
{
    if (!trial->spec)
        return refusal(request, &trial->findings);
    /* Closing a tracepoint takes up to 100 ms, and there are thousands of them. */
    if (!prober || is_tracepoint(trial->spec))
        return "not tried";
    slow_work_ahead();
    bool on_self = !trial->spec->uncore;
    int result = prober->try_open(prober->context, trial->spec, on_self);
    if (!result)
        return on_self ? "yes" : "yes, in system/ or cpu/N/";
    if (result == -EACCES && spec_restrict_to_user(trial->spec)) {
        result = prober->try_open(prober->context, trial->spec, on_self);
        if (!result)
            return "yes, in user mode only";
    }
    struct findings causes = {0};
    struct attempt attempt = trial->attempt;
    attempt.prober = prober;
    diagnose_failure(&attempt, &(struct failure){.error = -result, .cpu = -1}, &causes);
    const char *verdict = refusal(request, &causes);
    findings_free(&causes);
    return verdict;
}

static void write_encoding(struct request *request, const struct spec *spec, struct text *out)
{
    if (spec->group) {
        struct words members = {0};
        for (size_t i = 0; i < spec->member_count; i++)
            words_add(request, &members, spec->members[i].name);
        findings_write_line(out, "members", words_list(request, &members));
        return;
    }
    findings_write_line(
        out, "encoding",
        say(request, "type=%u %s", spec->variants[0].attrs->type, encoding_of(request, spec)));
    if (spec->members->unit)
        findings_write_line(out, "unit", spec->members->unit);
    if (spec->members->scale != 1)
        findings_write_line(out, "scale", say(request, "%.10g", spec->members->scale));
}

static void write_mask(struct request *request, const struct entry *entry,
                       const struct attribute *mask, struct caveat **caveats, struct text *out)
{
    struct trial trial;
    trial_begin(request, say(request, "%s:%s", entry->name, mask->name), &trial);
    collect_caveats(request, &trial, mask->name, caveats);
    findings_write_line(out, "mask",
                        say(request, "%s (%s%s%s) %s", mask->name,
                            trial.spec ? encoding_of(request, trial.spec) : "not alone",
                            mask->is_default ? ", default" : "",
                            mask->is_precise ? ", precise" : "", mask->description));
    trial_end(request, &trial);
}

static void write_attributes(struct request *request, const struct entry *entry,
                             struct caveat **caveats, struct text *out)
{
    for (size_t i = 0; i < entry->native.attribute_count; i++) {
        const struct attribute *attribute = &entry->native.attributes[i];
        if (!attribute->is_mask)
            findings_write_line(out, "modifier",
                                say(request, "%s%s %s", attribute->name,
                                    attribute->is_switch ? "" : "=N", attribute->description));
        else if (!entry->native.masks_implied)
            write_mask(request, entry, attribute, caveats, out);
    }
    if (entry->pmu) {
        struct words fields = pmus_fields(request, entry->pmu);
        findings_write_line(out, "fields", words_list(request, &fields));
    }
    struct words common = {0};
    modifiers_add_names(request, &common);
    findings_write_line(out, "modifiers", words_list(request, &common));
}

/* An event that needs a mask is tried with the first one that will do alone. */
static void try_masks(struct request *request, const struct entry *entry, struct trial *trial)
{
    struct words masks = native_attribute_names(request, &entry->native, true);
    for (size_t i = 0; i < masks.count && !trial->spec; i++) {
        trial_end(request, trial);
        trial_begin(request, say(request, "%s:%s", entry->name, masks.items[i]), trial);
    }
}

void entry_write(struct request *request, const struct entry *entry, const struct prober *prober,
                 struct text *out)
{
    findings_write_line(out, "name", entry->name);
    findings_write_line(out, "description", entry->description);
    struct caveat *caveats = NULL;
    struct trial trial;
    trial_begin(request, entry->name, &trial);
    if (trial.spec) {
        write_encoding(request, trial.spec, out);
        collect_caveats(request, &trial, NULL, &caveats);
    } else if (findings_find(&trial.findings, "missing-umask")) {
        findings_write_line(out, "encoding", "needs one of its masks");
        try_masks(request, entry, &trial);
    }
    findings_write_line(out, "opens", probe(request, &trial, prober));
    trial_end(request, &trial);

    write_attributes(request, entry, &caveats, out);
    for (const struct caveat *caveat = caveats; caveat; caveat = caveat->next)
        findings_write_line(out, "note",
                            caveat->masks.count
                                ? say(request, "%s (%s): %s", caveat->cause,
                                      words_list(request, &caveat->masks), caveat->why)
                                : say(request, "%s: %s", caveat->cause, caveat->why));
}

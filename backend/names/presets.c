#include "presets.h"

#include "nearest.h"
#include "pmus.h"

static const struct preset {
    const char *name;
    const char *members; /* NULL where they depend on the CPU */
    const char *description;
} presets[] = {
    {"@os", "task-clock context-switches cpu-migrations page-faults",
     "CPU time, context switches, migrations and page faults"},
    {"@ipc", "cycles instructions", "Instructions per cycle"},
    {"@branch", "branches branch-misses", "The share of branches that were mispredicted"},
    {"@cache", "cache-references cache-misses", "The share of cache accesses that missed"},
    {"@topdown", NULL, "Level 1 of top-down analysis: what became of the pipeline's slots"},
};

/* The kernel's aliases from Ice Lake on, on recent Atom cores, and up to Cascade Lake. */
static const char *const topdown_sets[] = {
    "slots topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound",
    "topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound",
    ("topdown-total-slots topdown-slots-issued topdown-slots-retired topdown-fetch-bubbles "
     "topdown-recovery-bubbles"),
};

void presets_add_names(struct request *request, struct words *names)
{
    for (size_t i = 0; i < ARRAY_LENGTH(presets); i++)
        words_add(request, names, presets[i].name);
}

static const struct preset *find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(presets); i++)
        if (same_word(presets[i].name, name))
            return &presets[i];
    return NULL;
}

const char *presets_description(const char *name)
{
    const struct preset *preset = find(name);
    return preset ? preset->description : NULL;
}

static int find_topdown_members(struct request *request, struct words *members)
{
    struct words cores = pmus_cores(request);
    struct words aliases = cores.count ? pmus_aliases(request, cores.items[0]) : (struct words){0};
    for (size_t i = 0; i < ARRAY_LENGTH(topdown_sets); i++) {
        *members = words_split(request, topdown_sets[i], " ");
        size_t found = 0;
        while (found < members->count && words_find(&aliases, members->items[found]))
            found++;
        if (found == members->count)
            return 0;
    }
    if (!host_is_live(request->host) && !pmus_list(request).count)
        return pmus_refuse_unrecorded(request);
    if (!cores.count)
        return pmus_refuse_no_core(request);
    return REFUSE(request, .cause = "unknown-event",
                  .why = "@topdown needs the kernel's top-down events, which it has only for "
                         "Intel cores from Sandy Bridge on.",
                  .evidence = say(request, "%s has no topdown-* aliases", cores.items[0]),
                  .fix = "try cycles+stalled-cycles-frontend+stalled-cycles-backend",
                  .source = "/" HOST_PMUS);
}

int presets_expand(struct request *request, const char *name, struct words *members)
{
    const char *modifiers = name + strcspn(name, ":");
    const char *head = request_copy(request, name, (size_t)(modifiers - name));
    const struct preset *preset = find(head);
    struct words names = {0};
    if (!preset) {
        presets_add_names(request, &names);
        return REFUSE(request, .cause = "unknown-event",
                      .why = say(request, "There is no preset '%s'.", head),
                      .fix = say(request, "%sThe presets are %s", suggest(request, &names, head),
                                 words_list(request, &names)));
    }
    int result = 0;
    if (preset->members)
        names = words_split(request, preset->members, " ");
    else
        result = find_topdown_members(request, &names);
    for (size_t i = 0; i < names.count && !result; i++)
        words_add(request, members, say(request, "%s%s", names.items[i], modifiers));
    return result;
}

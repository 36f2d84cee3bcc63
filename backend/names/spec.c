#include "spec.h"

#include "group.h"
#include "hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* Takes NULL for NULL. */
static bool copy_string(char **copy, const char *string)
{
    *copy = string ? strdup(string) : NULL;
    return *copy || !string;
}

static bool fill_member(struct request *request, const struct group *group,
                        const struct event *event, struct member *member)
{
    *member = (struct member){
        .scale = event->scale > 0 ? event->scale : 1,
        .mode_given = modifiers_give_mode(&event->modifiers),
        .kernel_only = event->kernel_only,
        .all_modes_only = event->all_modes_only,
        .hidden = event->hidden,
    };
    return copy_string(&member->name,
                       group->named || event->hidden ? event->name : request->name) &&
           copy_string(&member->identity, group_identity(request, event->name)) &&
           copy_string(&member->resolved, event->resolved) &&
           copy_string(&member->unit, event->unit) && copy_string(&member->role, event->role);
}

/* `pmu` is NULL if no event is bound to one. */
static bool fill_variant(const struct group *group, const char *pmu, size_t member_count,
                         struct variant *variant)
{
    variant->attrs = calloc(member_count, sizeof *variant->attrs);
    if (!variant->attrs)
        return false;
    struct perf_event_attr *leader = variant->attrs;
    struct perf_event_attr *attr = leader;
    const char *cpus = "";
    for (const struct event *event = group->events; event; event = event->next, attr++) {
        const struct encoding *encoding = event_encoding_on(event, pmu);
        *attr = encoding->attr;
        cpus = encoding->cpus ? encoding->cpus : cpus;
        pmu = pmu ? pmu : encoding->pmu;
        /* The kernel takes these two only from the leader, and applies them to the group. */
        attr->pinned = attr->exclusive = false;
        leader->pinned |= encoding->attr.pinned;
        leader->exclusive |= encoding->attr.exclusive;
    }
    return copy_string(&variant->pmu, pmu) && cpu_list_parse(&variant->cpus, cpus) == 0;
}

static bool fill_spec(struct request *request, const struct group *group, struct spec *spec)
{
    size_t member_count = 0;
    const struct event *event = NULL;
    DL_COUNT(group->events, event, member_count);
    size_t variant_count = group->pmus.count ? group->pmus.count : 1;
    *spec = (struct spec){
        .group = group->named,
        .uncore = group->events->source == SOURCE_UNCORE,
        .onexec = group->onexec,
        .stopped = group->stopped,
        .nofork = group->nofork,
        .members = calloc(member_count, sizeof *spec->members),
        .variants = calloc(variant_count, sizeof *spec->variants),
    };
    bool filled = spec->members && spec->variants && copy_string(&spec->name, request->name);
    for (event = group->events; event && filled; event = event->next)
        filled = fill_member(request, group, event, &spec->members[spec->member_count++]);
    for (size_t i = 0; i < variant_count && filled; i++)
        filled = fill_variant(group, group->pmus.count ? group->pmus.items[i] : NULL, member_count,
                              &spec->variants[spec->variant_count++]);
    return filled && !request->shortage;
}

static void report_shortage(int error, struct findings *findings)
{
    if (error == -ELIBACC) {
        findings_add(findings,
                     &(struct finding){.cause = "no-libpfm",
                                       .why = "This name needs libpfm4, which could not be loaded.",
                                       .evidence = "dlopen of libpfm.so.4 failed",
                                       .fix = "install it: apt-get install libpfm4",
                                       .source = "dlopen(3)"});
        return;
    }
    bool memory = error == -ENOMEM;
    findings_add(findings,
                 &(struct finding){
                     .cause = memory ? "no-memory" : "fd-limit",
                     .why = memory ? "The daemon ran out of memory while it read the name."
                                   : "The daemon had no descriptor left to read sysfs with.",
                     .evidence = strerrordesc_np(-error),
                     .fix = memory ? "free some memory, or remove events, and try again"
                                   : "remove events, or raise the daemon's limit (ulimit -n)",
                     .source = memory ? "malloc(3)" : "getrlimit(2), RLIMIT_NOFILE",
                 });
}

int spec_resolve(const struct host *host, const char *name, enum target_kind kind,
                 struct spec **out, struct findings *findings)
{
    struct request request = {.host = host, .name = name, .kind = kind};
    struct group group = {0};
    struct spec *spec = NULL;
    int result = group_resolve(&request, &group);
    if (!result) {
        spec = malloc(sizeof *spec);
        if (!spec || !fill_spec(&request, &group, spec))
            result = -ENOMEM;
    }
    if (result && result != -EINVAL)
        report_shortage(result, findings);
    else
        findings_add_all(findings, &request.findings);
    result = request_end(&request, findings->incomplete ? -ENOMEM : result);
    if (result)
        spec_free(spec);
    *out = result ? NULL : spec;
    return result;
}

void spec_free(struct spec *spec)
{
    if (!spec)
        return;
    for (size_t i = 0; i < spec->member_count; i++) {
        struct member *member = &spec->members[i];
        free(member->name);
        free(member->identity);
        free(member->resolved);
        free(member->unit);
        free(member->role);
    }
    for (size_t i = 0; i < spec->variant_count; i++) {
        free(spec->variants[i].pmu);
        cpu_list_free(&spec->variants[i].cpus);
        free(spec->variants[i].attrs);
    }
    free(spec->members);
    free(spec->variants);
    free(spec->name);
    free(spec);
}

static bool strings_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool members_equal(const struct member *a, const struct member *b)
{
    return strings_equal(a->name, b->name) && strings_equal(a->identity, b->identity) &&
           strings_equal(a->resolved, b->resolved) && strings_equal(a->unit, b->unit) &&
           strings_equal(a->role, b->role) && a->scale == b->scale &&
           a->mode_given == b->mode_given && a->kernel_only == b->kernel_only &&
           a->all_modes_only == b->all_modes_only && a->hidden == b->hidden;
}

static bool variants_equal(const struct variant *a, const struct variant *b, size_t member_count)
{
    return strings_equal(a->pmu, b->pmu) && cpu_list_equals(&a->cpus, &b->cpus) &&
           memcmp(a->attrs, b->attrs, member_count * sizeof *a->attrs) == 0;
}

bool spec_equals(const struct spec *a, const struct spec *b)
{
    if (!a || !b)
        return a == b;
    bool equal = strings_equal(a->name, b->name) && a->group == b->group &&
                 a->uncore == b->uncore && a->onexec == b->onexec && a->stopped == b->stopped &&
                 a->nofork == b->nofork && a->member_count == b->member_count &&
                 a->variant_count == b->variant_count;
    for (size_t i = 0; equal && i < a->member_count; i++)
        equal = members_equal(&a->members[i], &b->members[i]);
    for (size_t i = 0; equal && i < a->variant_count; i++)
        equal = variants_equal(&a->variants[i], &b->variants[i], a->member_count);
    return equal;
}

bool spec_is_event_name(const struct host *host, const char *name)
{
    struct request request = {.host = host, .name = name, .any_target = true};
    struct group group = {0};
    return request_end(&request, group_resolve(&request, &group)) == 0;
}

bool spec_restrict_to_user(struct spec *spec)
{
    bool any = false;
    for (size_t i = 0; i < spec->member_count; i++) {
        const struct member *member = &spec->members[i];
        if (member->mode_given)
            continue;
        if (member->kernel_only || member->all_modes_only)
            return false;
        any = true;
    }
    for (size_t i = 0; i < spec->member_count; i++) {
        for (size_t j = 0; j < spec->variant_count && !spec->members[i].mode_given; j++) {
            struct perf_event_attr *attr = &spec->variants[j].attrs[i];
            attr->exclude_kernel = attr->exclude_hv = true;
        }
    }
    return any;
}

void spec_write_info(const struct spec *spec, size_t member, const char *state, struct text *out)
{
    const struct member *own = &spec->members[member];
    const struct perf_event_attr *attr = &spec->variants[0].attrs[member];
    findings_write_line(out, "event", own->name);
    findings_write_line(out, "resolved", own->resolved);
    text_printf(out,
                "state: %s\ntype: %u\nconfig: 0x%" PRIx64 "\nconfig1: 0x%" PRIx64
                "\nconfig2: 0x%" PRIx64 "\nprecise: %u\nmode: %s\n",
                state, attr->type, (uint64_t)attr->config, (uint64_t)attr->config1,
                (uint64_t)attr->config2, (unsigned)attr->precise_ip,
                spec_member_mode(spec, member));
    findings_write_line(out, "unit", own->unit ? own->unit : "-");
}

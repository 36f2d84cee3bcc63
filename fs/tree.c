#include "tree.h"

#include "catalogue.h"
#include "files.h"
#include "slow.h"

#include <errno.h>
#include <limits.h>

enum {
    QUICK_LISTING = 256
};

static const struct fixed_entry {
    const char *name;
    enum node_kind kind;
    enum target_kind target;
} fixed_entries[] = {
    {"cgroup", NODE_TARGET, TARGET_CGROUP}, {"cpu", NODE_CPUS, 0},
    {"events", NODE_CATALOGUE, 0},          {"self", NODE_SELF, 0},
    {"system", NODE_TARGET, TARGET_SYSTEM}, {"thread", NODE_THREADS, 0},
};

mode_t tree_type(enum node_kind kind)
{
    if (kind == NODE_SELF)
        return S_IFLNK;
    return kind == NODE_FILE || kind == NODE_CATALOGUE_ENTRY ? S_IFREG : S_IFDIR;
}

int tree_check(const struct caller *caller, const struct node *node)
{
    const struct meaning *is = &node->is;
    if (is->event &&
        (event_is_removed(is->event) || event_access(caller, is->event) == ACCESS_NONE))
        return -ESTALE;
    return !is->target || target_is_current(caller, is->target, is->generation) ? 0 : -ESTALE;
}

static struct meaning below(const struct meaning *directory, enum node_kind kind)
{
    struct meaning meaning = *directory;
    meaning.kind = kind;
    if (meaning.target)
        target_get(meaning.target);
    if (meaning.event)
        event_get(meaning.event);
    return meaning;
}

struct meaning tree_event_meaning(const struct node *target, struct event *event)
{
    struct meaning meaning = below(&target->is, NODE_EVENT);
    const struct spec *spec = event_spec(event);
    meaning.event = event;
    /* An auxiliary leader may come before the one event that was named. */
    if (spec)
        meaning.member = spec->group ? WHOLE_GROUP : spec->member_count - 1;
    return meaning;
}

static int resolve_target(const struct caller *caller, enum target_kind kind, const char *name,
                          struct meaning *out)
{
    *out = (struct meaning){.kind = NODE_TARGET};
    int result = target_find(caller, kind, name, &out->target);
    /* By its name, not by the target: that may be retired a moment from now. */
    if (!result && strchr(name, '~'))
        out->generation = target_generation(out->target);
    return result;
}

static int resolve_in_root(const struct caller *caller, const char *name, struct meaning *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(fixed_entries); i++) {
        const struct fixed_entry *entry = &fixed_entries[i];
        if (strcasecmp(entry->name, name) == 0) {
            *out = (struct meaning){.kind = entry->kind};
            return entry->kind == NODE_TARGET ? resolve_target(caller, entry->target, "", out) : 0;
        }
    }
    return resolve_target(caller, TARGET_PROCESS, name, out);
}

static int resolve_in_target(const struct caller *caller, const struct node *directory,
                             const char *name, struct meaning *out)
{
    struct event *event = NULL;
    struct target *child = NULL;
    int result = event_find(caller, directory->is.target, name, &event);
    /* mkdir -p ahead of a cgroup leaves a refused event, which must not hide that cgroup later. */
    if (result || !event_spec(event))
        result = target_find_child(caller, directory->is.target, name, file_is_in_targets, !event,
                                   &child);
    if (child) {
        *out = (struct meaning){.kind = NODE_TARGET, .target = child};
        if (event) {
            struct removal removal = {0};
            event_remove(caller, event, &removal);
            removal_finish(&removal);
            event_put(event);
        }
    } else if (event) {
        *out = tree_event_meaning(directory, event);
    }
    return event ? 0 : result;
}

static int resolve_member(const struct meaning *group, const char *name, struct meaning *out)
{
    const struct spec *spec = event_spec(group->event);
    for (size_t i = 0; group->member == WHOLE_GROUP && i < spec->member_count; i++) {
        if (!spec->members[i].hidden && strcmp(spec->members[i].name, name) == 0) {
            *out = below(group, NODE_MEMBER);
            out->member = i;
            return 0;
        }
    }
    return -ENOENT;
}

static int resolve_in_catalogue(const struct node *directory, const char *name, struct meaning *out)
{
    slow_work_ahead();
    bool is_pmu = directory->is.kind == NODE_CATALOGUE;
    *out = (struct meaning){.kind = is_pmu ? NODE_PMU : NODE_CATALOGUE_ENTRY};
    return catalogue_has(registry_host(), is_pmu ? name : directory->name, is_pmu ? NULL : name)
               ? 0
               : -ENOENT;
}

int tree_resolve(const struct caller *caller, const struct node *directory, const char *name,
                 struct meaning *out)
{
    if (strlen(name + (name[0] == '_')) > NAME_MAX)
        return -ENAMETOOLONG;
    const struct file *file = file_find(&directory->is, name);
    if (file) {
        *out = below(&directory->is, NODE_FILE);
        out->file = file;
        return 0;
    }
    switch (directory->is.kind) {
    case NODE_ROOT:
        return resolve_in_root(caller, name, out);
    case NODE_THREADS:
        return resolve_target(caller, TARGET_THREAD, name, out);
    case NODE_CPUS:
        return resolve_target(caller, TARGET_CPU, name, out);
    case NODE_CATALOGUE:
    case NODE_PMU:
        return resolve_in_catalogue(directory, name, out);
    case NODE_TARGET:
        return resolve_in_target(caller, directory, name, out);
    case NODE_EVENT:
        return resolve_member(&directory->is, name, out);
    default:
        return -ENOENT;
    }
}

struct listing {
    entry_visitor visit;
    void *context;
    mode_t type;
};

static int visit_name(void *context, const char *name)
{
    const struct listing *listing = context;
    return listing->visit(listing->context, name, listing->type);
}

static int list_members(const struct meaning *group, struct listing *listing)
{
    const struct spec *spec = event_spec(group->event);
    int result = 0;
    for (size_t i = 0; !result && group->member == WHOLE_GROUP && i < spec->member_count; i++)
        if (!spec->members[i].hidden)
            result = visit_name(listing, spec->members[i].name);
    return result;
}

static int list_root(const struct caller *caller, struct listing *listing)
{
    int result = 0;
    for (size_t i = 0; !result && i < ARRAY_LENGTH(fixed_entries); i++)
        result = listing->visit(listing->context, fixed_entries[i].name,
                                tree_type(fixed_entries[i].kind));
    return result ? result : targets_list(caller, TARGET_PROCESS, visit_name, listing);
}

int tree_list(const struct caller *caller, const struct node *directory, entry_visitor visit,
              void *context)
{
    const struct meaning *is = &directory->is;
    struct subject subject = subject_of(is, caller);
    if (is->kind == NODE_CATALOGUE || is->kind == NODE_PMU ||
        (!is->event && count_rows(&subject) > QUICK_LISTING))
        slow_work_ahead();
    int result = 0;
    for (const struct file *file = NULL; !result && (file = file_next(is, file));)
        if (file->write_text)
            result = visit(context, file->name, S_IFREG);
    if (result)
        return result;

    struct listing listing = {visit, context, is->kind == NODE_PMU ? S_IFREG : S_IFDIR};
    switch (is->kind) {
    case NODE_ROOT:
        return list_root(caller, &listing);
    case NODE_THREADS:
        return targets_list(caller, TARGET_THREAD, visit_name, &listing);
    case NODE_CPUS:
        return targets_list(caller, TARGET_CPU, visit_name, &listing);
    case NODE_CATALOGUE:
        return catalogue_list(registry_host(), NULL, visit_name, &listing);
    case NODE_PMU:
        return catalogue_list(registry_host(), directory->name, visit_name, &listing);
    case NODE_TARGET:
        return target_list(caller, is->target, visit_name, &listing);
    case NODE_EVENT:
        return list_members(is, &listing);
    default:
        return 0;
    }
}

/* From directory names to targets, and back. */
#include "model.h"

#include "cgroup.h"
#include "missing.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

static const char *const path_prefixes[] = {
    [TARGET_PROCESS] = "",      [TARGET_THREAD] = "thread/", [TARGET_CPU] = "cpu/",
    [TARGET_SYSTEM] = "system", [TARGET_CGROUP] = "cgroup",
};

/* With the registry lock. Takes a reference, and makes the target if it is not in memory. */
static struct target *obtain(struct text *path, enum target_kind kind, int number,
                             struct target *parent, const char *cgroup_path)
{
    const char *key = text_string(path);
    struct target *target = NULL;
    HASH_FIND_STR(all_targets, key, target);
    if (target) {
        target->references++;
        return target;
    }
    target = calloc(1, sizeof *target + path->length + GENERATION_SUFFIX_SIZE);
    if (!target)
        return NULL;
    target->kind = kind;
    target->number = number;
    target->path_length = path->length;
    target->references = 1;
    target->handle = -1;
    memcpy(target->key, key, path->length);
    if (parent) {
        target->parent = parent;
        parent->references++;
        DL_APPEND(parent->children, target);
    }
    if (!cgroup_path || (target->cgroup_path = strdup(cgroup_path)))
        HASH_ADD_STR(all_targets, key, target);
    if (HASH_ADDED(target))
        return target;
    target_put_locked(target);
    return NULL;
}

static bool has_own_events(const struct caller *caller, const struct target *target)
{
    for (const struct event *event = target->events; event; event = event->hh.next)
        if (!caller || event_access(caller, event) != ACCESS_NONE)
            return true;
    return false;
}

/* With the registry lock. Child cgroups count. A NULL caller sees all. */
static bool has_events(const struct caller *caller, const struct target *top)
{
    const struct target *target = top;
    while (!has_own_events(caller, target)) {
        if (target->children) {
            target = target->children;
            continue;
        }
        while (target != top && !target->next)
            target = target->parent;
        if (target == top)
            return false;
        target = target->next;
    }
    return true;
}

static bool cpu_is_present(int cpu)
{
    struct cpu_list present = {0};
    /* If the list cannot be read, mkdir will say why. */
    bool found = host_cpus(registry_host(), "present", &present) || cpu_list_has(&present, cpu);
    cpu_list_free(&present);
    return found;
}

static bool is_alive(const struct target *target)
{
    uint64_t id = 0;
    switch (target->kind) {
    case TARGET_PROCESS:
        return !target->generation && task_is_process(target->number);
    case TARGET_THREAD:
        return !target->generation && task_exists(target->number);
    case TARGET_CPU:
        return cpu_is_present(target->number);
    case TARGET_CGROUP:
        return !target->parent || cgroup_identify(target->cgroup_path, &id) == 0;
    default:
        return true;
    }
}

bool target_is_current(const struct caller *caller, struct target *target, unsigned generation)
{
    pthread_mutex_lock(&registry_lock);
    target_check_number(target);
    bool renamed = target->generation != generation;
    bool kept = has_events(caller, target) || (caller->tid && target->kept_for == caller->tid);
    pthread_mutex_unlock(&registry_lock);
    return !renamed && (kept || is_alive(target));
}

bool target_has_vanished(struct target *target)
{
    pthread_mutex_lock(&registry_lock);
    target_check_number(target);
    bool kept = has_events(NULL, target) || (target->kept_for && task_exists(target->kept_for));
    pthread_mutex_unlock(&registry_lock);
    return !kept && !is_alive(target);
}

static const char *skip_space(const char *string)
{
    return string + strspn(string, NUMBER_PADDING);
}

/* As the kernel writes them, or padded as by ps or a CRLF file. Returns -1 for anything else. */
static int parse_number(const char *name, const char **rest)
{
    char *end = NULL;
    name = skip_space(name);
    long number = strtol(name, &end, 10);
    *rest = *skip_space(end) ? end : "";
    bool plain = isdigit((unsigned char)name[0]) && (name[0] != '0' || end == name + 1);
    return plain && number <= INT_MAX ? (int)number : -1;
}

static const char *directory_name(const struct target *target)
{
    const char *slash = strrchr(target->key, '/');
    return slash ? slash + 1 : target->key;
}

/* Hands the reference on if the target exists for the caller, and else drops it. */
static int admit(const struct caller *caller, struct target *target, bool explain,
                 struct target **out)
{
    if (!target)
        return -ENOMEM;
    if (target_is_current(caller, target, target->generation)) {
        *out = target;
        return 0;
    }
    /* A cgroup's directory is also asked for the name of each event that is about to be made. */
    if (explain && !target->generation &&
        (!target->parent || !spec_is_event_name(registry_host(), directory_name(target))))
        report_missing_target(caller, target);
    target_put(target);
    return -ENOENT;
}

/* With the registry lock. */
static struct target *find_by_number(struct text *path, enum target_kind kind, int number,
                                     const char *suffix)
{
    const char *key = text_string(path);
    struct target *target = NULL;
    HASH_FIND_STR(all_targets, key, target);
    if (target)
        target_check_number(target);
    if (!*suffix)
        return obtain(path, kind, number, NULL, NULL);
    text_add(path, suffix);
    key = text_string(path);
    HASH_FIND_STR(all_targets, key, target);
    if (!target || path->error)
        return NULL;
    target->references++;
    return target;
}

int target_find(const struct caller *caller, enum target_kind kind, const char *name,
                struct target **out)
{
    bool numbered = kind != TARGET_SYSTEM && kind != TARGET_CGROUP;
    const char *suffix = "";
    int number = numbered ? parse_number(name, &suffix) : 0;
    if (number < target_kind_is_task(kind) || (*suffix && *suffix != '~')) {
        report_bad_number(caller, kind, path_prefixes[kind], name);
        return -ENOENT;
    }
    SCOPED_TEXT path = {0};
    text_add(&path, path_prefixes[kind]);
    if (numbered)
        text_add_decimal(&path, (unsigned)number);
    if (path.error)
        return path.error;

    pthread_mutex_lock(&registry_lock);
    struct target *target = numbered
                                ? find_by_number(&path, kind, number, suffix)
                                : obtain(&path, kind, 0, NULL, kind == TARGET_CGROUP ? "." : NULL);
    pthread_mutex_unlock(&registry_lock);
    return !target && *suffix && !path.error ? -ENOENT : admit(caller, target, true, out);
}

int target_find_child(const struct caller *caller, struct target *parent, const char *name,
                      bool (*reserved)(const char *name), bool explain, struct target **out)
{
    bool escaped = name[0] == '_';
    const char *child = name + escaped;
    if (explain && parent->kind != TARGET_CGROUP)
        report_if_pmu(caller, parent, name);
    if (parent->kind != TARGET_CGROUP || !*child || !strcmp(child, ".") || !strcmp(child, ".."))
        return -ENOENT;
    SCOPED_TEXT path = {0};
    SCOPED_TEXT cgroup_path = {0};
    text_printf(&path, "%s/%s", parent->key, name);
    if (parent->parent)
        text_printf(&cgroup_path, "%s/", parent->cgroup_path);
    text_add(&cgroup_path, child);
    if (path.error || cgroup_path.error)
        return -ENOMEM;

    pthread_mutex_lock(&registry_lock);
    struct target *target = obtain(&path, TARGET_CGROUP, 0, parent, text_string(&cgroup_path));
    bool named_before = target && has_events(NULL, target);
    pthread_mutex_unlock(&registry_lock);
    int result = admit(caller, target, explain, out);
    if (result || named_before ||
        escaped ==
            (child[0] == '_' || reserved(child) || spec_is_event_name(registry_host(), child)))
        return result;
    if (explain)
        report_misspelt_cgroup(caller, target, escaped ? "" : "_", child);
    target_put(target);
    return -ENOENT;
}

int targets_list(const struct caller *caller, enum target_kind kind, name_visitor visit,
                 void *context)
{
    struct target *target = NULL;
    struct target *next = NULL;
    int result = 0;
    pthread_mutex_lock(&registry_lock);
    /* A pass of its own, since a target that is retired moves to the end of the table. */
    HASH_ITER (hh, all_targets, target, next)
        if (target->kind == kind && has_own_events(caller, target))
            target_check_number(target);
    for (target = all_targets; target && !result; target = target->hh.next)
        if (target->kind == kind && has_own_events(caller, target))
            result = visit(context, directory_name(target));
    pthread_mutex_unlock(&registry_lock);
    return result;
}

int target_list(const struct caller *caller, struct target *target, name_visitor visit,
                void *context)
{
    int result = 0;
    pthread_mutex_lock(&registry_lock);
    for (const struct event *event = target->events; event && !result; event = event->hh.next)
        if (event_access(caller, event) != ACCESS_NONE)
            result = visit(context, event->name);
    for (const struct target *child = target->children; child && !result; child = child->next)
        if (has_events(caller, child))
            result = visit(context, directory_name(child));
    pthread_mutex_unlock(&registry_lock);
    return result;
}

#include "tracepoint.h"

#include "files.h"
#include "nearest.h"
#include "slow.h"

#include <errno.h>

static const char *const roots[] = {"sys/kernel/tracing", "sys/kernel/debug/tracing"};

/* No PMU and no event of libpfm4 has one of these names. */
static const char *const usual_subsystems[] = {
    "block",   "btrfs",    "cgroup", "compaction",   "exceptions",  "ext4",
    "filemap", "io_uring", "ipi",    "irq",          "irq_vectors", "kmem",
    "kvm",     "lock",     "net",    "raw_syscalls", "rcu",         "sched",
    "signal",  "skb",      "sock",   "syscalls",     "task",        "tcp",
    "timer",   "tlb",      "vmscan", "workqueue",    "writeback",   "xfs",
};

static bool is_usual(const char *subsystem)
{
    return is_one_of(subsystem, usual_subsystems, ARRAY_LENGTH(usual_subsystems));
}

/* Beside its subsystems and tracepoints, tracefs has these files. */
static bool is_control_file(const char *name)
{
    return same_word(name, "enable") || same_word(name, "filter") || starts_with(name, "header_");
}

static int list_directories(struct request *request, const char *path, struct words *out)
{
    struct words entries = {0};
    int result = files_list(request, path, &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (!is_control_file(entries.items[i]))
            words_add(request, out, entries.items[i]);
    return result;
}

struct tracefs tracefs_find(struct request *request)
{
    struct tracefs tracefs = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(roots) && !tracefs.root; i++) {
        int result =
            list_directories(request, say(request, "%s/events", roots[i]), &tracefs.subsystems);
        if (!result)
            tracefs.root = roots[i];
        else if (!tracefs.error)
            tracefs.error = -result;
    }
    return tracefs;
}

static struct words list_subsystem(struct request *request, const struct tracefs *tracefs,
                                   const char *subsystem)
{
    struct words names = {0};
    list_directories(request, say(request, "%s/events/%s", tracefs->root, subsystem), &names);
    return names;
}

void tracefs_add_names(struct request *request, const struct tracefs *tracefs,
                       const char *subsystem, struct words *names)
{
    struct words own = list_subsystem(request, tracefs, subsystem);
    for (size_t i = 0; i < own.count; i++)
        words_add(request, names, say(request, "%s:%s", subsystem, own.items[i]));
}

struct tracepoint {
    const char *root;
    const char *subsystem;
    const char *name;
    const char *path; /* of its id */
    const char *id;
};

static bool read_id(struct request *request, struct tracepoint *point)
{
    if (!files_is_entry_name(point->subsystem) || !files_is_entry_name(point->name))
        return false;
    point->path = say(request, "%s/events/%s/%s/id", point->root, point->subsystem, point->name);
    return files_read(request, point->path, &point->id) == 0;
}

void tracefs_add_namesakes(struct request *request, const struct tracefs *tracefs, const char *name,
                           struct words *names)
{
    for (size_t i = 0; i < tracefs->subsystems.count; i++) {
        struct tracepoint point = {
            .root = tracefs->root, .subsystem = tracefs->subsystems.items[i], .name = name};
        /* Looking in each of a hundred subsystems would take a millisecond. */
        if ((is_usual(point.subsystem) || starts_with(name, point.subsystem)) &&
            read_id(request, &point))
            words_add(request, names, say(request, "%s:%s", point.subsystem, name));
    }
}

void tracefs_report_missing(struct request *request, const struct tracefs *tracefs,
                            enum certainty certainty)
{
    const char *fix = "as root: mount -t tracefs nodev /sys/kernel/tracing";
    if (!host_is_live(request->host))
        fix = "a snapshot holds no tracepoints: run pmufs explain on that machine";
    else if (tracefs->error == EACCES)
        fix = "run pmufs as root, or let your group read tracefs: "
              "mount -o remount,mode=750,gid=GID /sys/kernel/tracing";
    request_report(
        request,
        (struct finding){
            .cause = "no-tracefs",
            .certainty = certainty,
            .why = "The name has the form of a tracepoint, and tracefs, which lists "
                   "them, is not mounted or cannot be read.",
            .evidence = say(request, "/%s/events: %s", roots[0], strerrordesc_np(tracefs->error)),
            .fix = fix,
            .source = "Linux, Documentation/trace/ftrace.rst",
        });
}

int tracefs_refuse(struct request *request, const struct tracefs *tracefs, const char *typed)
{
    struct words words = words_split(request, typed, ":");
    if (words.count < 2)
        return -EINVAL;
    struct words subsystems = {0};
    const char *exact = words_find(&tracefs->subsystems, words.items[0]);
    if (exact)
        words_add(request, &subsystems, exact);
    else
        subsystems = nearest_spellings(request, &tracefs->subsystems, words.items[0]);
    struct words names = {0};
    for (size_t i = 0; i < subsystems.count; i++)
        tracefs_add_names(request, tracefs, subsystems.items[i], &names);
    const char *name = say(request, "%s:%s", words.items[0], words.items[1]);
    struct words nearest = nearest_spellings(request, &names, name);
    if (!nearest.count)
        tracefs_add_namesakes(request, tracefs, words.items[1], &nearest);
    if (!nearest.count)
        nearest = nearest_names(request, &names, words.items[1]);
    const char *advice =
        subsystems.count
            ? say(request, "List the subsystem with: ls /pmu/events/tracepoint/%s:*",
                  subsystems.items[0])
            : "The whole subsystem is missing: load its module, or boot a kernel that has it";
    return REFUSE(request, .cause = "unknown-event",
                  .why = say(request, "This kernel has no tracepoint '%s'.", name),
                  .evidence = say(request, "/%s/events has no such entry", tracefs->root),
                  .fix = say(request, "%s%s", did_you_mean(request, &nearest), advice));
}

static bool find(struct request *request, struct tracepoint *point)
{
    for (size_t i = 0; i < ARRAY_LENGTH(roots); i++) {
        point->root = roots[i];
        if (read_id(request, point))
            return true;
    }
    /* Only a name in another letter case pays for the listings. */
    struct tracefs tracefs = tracefs_find(request);
    point->root = tracefs.root;
    point->subsystem = words_find(&tracefs.subsystems, point->subsystem);
    if (!point->subsystem)
        return false;
    struct words names = list_subsystem(request, &tracefs, point->subsystem);
    point->name = words_find(&names, point->name);
    return point->name && read_id(request, point);
}

/* System call tracepoints and uprobes report the user's registers; all others, the kernel's. */
static bool fires_in_user_mode(struct request *request, const struct tracepoint *point)
{
    if (strcmp(point->subsystem, "syscalls") == 0)
        return true;
    const char *uprobes = NULL;
    files_read(request, say(request, "%s/uprobe_events", point->root), &uprobes);
    return *uprobes && strstr(uprobes, say(request, ":%s/%s ", point->subsystem, point->name));
}

int tracepoint_resolve(struct request *request, const char *name, struct event *event)
{
    struct words words = words_split(request, name, ":");
    if (words.count < 2)
        return NOT_FOUND;
    struct tracepoint point = {.subsystem = words.items[0], .name = words.items[1]};
    if (!find(request, &point))
        return NOT_FOUND;
    uint64_t id = 0;
    if (!parse_number(point.id, &id))
        return files_refuse_broken(request, point.path, point.id);
    int result = modifiers_take_rest(request, &event->modifiers, &words, 2);
    if (result)
        return result;
    event->resolved = say(request, "%s:%s", point.subsystem, point.name);
    event->fires_in_user_mode = fires_in_user_mode(request, &point);
    return event_encode(request, event,
                        &(struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .config = id});
}

int tracepoint_resolve_usual(struct request *request, const char *name, struct event *event)
{
    size_t length = strcspn(name, ":");
    if (!name[length] || !is_usual(request_copy(request, name, length)))
        return NOT_FOUND;
    int result = tracepoint_resolve(request, name, event);
    if (result != NOT_FOUND)
        return result;
    slow_work_ahead();
    struct tracefs tracefs = tracefs_find(request);
    if (tracefs.root)
        return tracefs_refuse(request, &tracefs, name);
    tracefs_report_missing(request, &tracefs, CERTAINTY_CONFIRMED);
    return -EINVAL;
}

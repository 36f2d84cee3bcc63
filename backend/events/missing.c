#include "missing.h"

#include "host_facts.h"

#include <ctype.h>
#include <errno.h>

static void report(const struct caller *caller, const struct target *target, const char *name,
                   const char *why, struct text *evidence, struct text *fix)
{
    report_finding(&caller->user, target, name, ENOENT,
                   (struct finding){.cause = "no-such-target",
                                    .why = why,
                                    .evidence = text_string(evidence),
                                    .fix = text_string(fix),
                                    .source = "pmufs(5)"});
}

void report_missing_target(const struct caller *caller, const struct target *target)
{
    SCOPED_TEXT evidence = {0};
    SCOPED_TEXT fix = {0};
    if (target->kind == TARGET_CPU) {
        text_printf(&evidence, "CPU %d is not in /sys/devices/system/cpu/present", target->number);
        text_add(&fix, "use a CPU from that list, or the system target");
    } else if (target->kind == TARGET_CGROUP) {
        text_printf(&evidence, "no directory %s below a cgroup v2 mount", target->cgroup_path);
        text_add(&fix, "take the path from the 0:: line of /proc/PID/cgroup");
        if (strstr(target->key, "/_"))
            text_add(&fix, ", and write a name that starts with _ with one more");
    } else if (task_exists(target->number)) {
        text_printf(&evidence, "%d is a thread of another process", target->number);
        text_printf(&fix, "use thread/%d for that thread alone, or the Tgid in /proc/%d/status",
                    target->number, target->number);
    } else {
        text_printf(&evidence, "no task %d in the daemon's pid namespace", target->number);
        text_add(&fix, "check the number; to count a short command, start it with :onexec");
    }
    report(caller, target, NULL, "A target exists only while what it measures does.", &evidence,
           &fix);
}

void report_bad_number(const struct caller *caller, enum target_kind kind, const char *prefix,
                       const char *name)
{
    /* Shell prompts and file managers look for .git, HEAD and the like wherever they are. */
    if (name[0] == '.' || !strpbrk(name, "0123456789") ||
        (kind == TARGET_PROCESS && isalpha((unsigned char)name[0])))
        return;
    SCOPED_TEXT path = {0};
    SCOPED_TEXT evidence = {0};
    SCOPED_TEXT fix = {0};
    text_printf(&path, "%s%s", prefix, name);
    text_printf(&evidence, "'%s' is not such a number", name);
    text_add(&fix, kind == TARGET_CPU ? "make the event on each CPU, or on the system target"
                                      : "make the event on each task, or on their cgroup");
    report(caller, NULL, text_string(&path),
           kind == TARGET_CPU ? "A CPU's directory is one decimal number, with no leading zero."
                              : "A task's directory is one decimal number that starts with 1 to 9.",
           &evidence, &fix);
}

void report_misspelt_cgroup(const struct caller *caller, const struct target *target,
                            const char *prefix, const char *child)
{
    SCOPED_TEXT evidence = {0};
    SCOPED_TEXT fix = {0};
    text_printf(&evidence, "the cgroup %s exists", target->cgroup_path);
    text_printf(&fix, "write %s/%s%s", target->parent->key, prefix, child);
    report(caller, target, NULL,
           "A cgroup gets one leading _ if, and only if, its name is that of a target's file or "
           "of an event, or starts with _. An r and hexadecimal digits are a raw event.",
           &evidence, &fix);
}

void report_if_pmu(const struct caller *caller, const struct target *target, const char *name)
{
    /* perf's users write cpu/ also where there is no such PMU. */
    if (strpbrk(name, ":+@-") ||
        (strcmp(name, "cpu") != 0 && !host_has(registry_host(), HOST_PMUS "/%s", name)))
        return;
    SCOPED_TEXT evidence = {0};
    SCOPED_TEXT fix = {0};
    text_printf(&evidence, "%s is the name of a PMU", name);
    text_printf(&fix, "write %s::EVENT for perf's %s/EVENT/; pmufs explain converts such names",
                name, name);
    report(caller, target, name, "An event is one directory, so its name cannot have a slash.",
           &evidence, &fix);
}

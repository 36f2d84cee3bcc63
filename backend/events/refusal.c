/* The latest refusal of each user. */
#include "model.h"

#include <errno.h>

void report_refusal(const struct credentials *user, const struct target *target, const char *name,
                    int error, const struct findings *findings)
{
    struct account *account = account_of(user);
    if (!account)
        return;
    SCOPED_TEXT path = {0};
    SCOPED_TEXT refusal = {0};
    if (target)
        target_write_path(target, &path);
    if (name)
        text_printf(&path, "%s%s", target ? "/" : "", name);
    findings_write(findings, error, name ? name : "-", text_string(&path), &refusal);
    account_set_refusal(account, &refusal);
}

void report_finding(const struct credentials *user, const struct target *target, const char *name,
                    int error, struct finding finding)
{
    report_refusal(user, target, name, error, &(struct findings){.first = &finding});
}

void report_failure(const struct credentials *user, const struct target *target, const char *name,
                    struct failure failure)
{
    SCOPED_EXPERIMENT experiment = experiment_on(TARGET_THREAD, 0, user);
    struct attempt attempt = experiment_attempt(&experiment, NULL);
    struct findings findings = {0};
    failure.cpu = -1;
    diagnose_failure(&attempt, &failure, &findings);
    report_refusal(user, target, name, failure.error, &findings);
    findings_free(&findings);
}

void report_quota(const struct caller *caller, enum resource resource, const char *file)
{
    report_failure(&caller->user, NULL, file,
                   (struct failure){EDQUOT, STEP_QUOTA, .resource = resource});
}

int report_misplaced_mkdir(const struct caller *caller, const char *path)
{
    report_finding(&caller->user, NULL, path, EPERM,
                   (struct finding){.cause = "no-such-target",
                                    .why = "An event is made inside the directory of a target.",
                                    .evidence = "the parent directory is not a target",
                                    .fix = "make it in PID, thread/TID, cpu/N, system or "
                                           "cgroup/PATH, as in: mkdir /pmu/1234/page-faults",
                                    .source = "pmufs(5)"});
    return -EPERM;
}

/* mkdir: rights, then the name, then the kernel; and an explanation if any of them says no. */
#include "model.h"

#include "../counting/attach.h"
#include "../counting/closer.h"
#include "caller.h"
#include "hotplug.h"
#include "slow.h"
#include "sweep.h"

#include <errno.h>
#include <sys/stat.h>

static const struct finding unreadable_cgroup = {
    .cause = "cgroup-unreadable",
    .why = "Counting a cgroup takes the right to open its directory.",
    .evidence = "the caller may count whole CPUs, but may not read that directory",
    .fix = "make the event as root, or have the directory and its parents made readable",
    .source = "PERF_FLAG_PID_CGROUP in perf_event_open(2)"};

static int refuse(struct event *event, struct experiment *experiment, const struct failure *failure)
{
    struct attempt attempt = experiment_attempt(experiment, event->spec);
    if (experiment->opener.cgroup_denied)
        findings_add(&event->findings, &unreadable_cgroup);
    else
        diagnose_failure(&attempt, failure, &event->findings);
    event->error = failure->error;
    return -failure->error;
}

static int resolve(struct event *event)
{
    spec_free(event->spec);
    event->spec = NULL;
    findings_free(&event->findings);
    return spec_resolve(registry_host(), event->name, event->target->kind, &event->spec,
                        &event->findings);
}

static int attach_or_clear(struct event *event, struct experiment *experiment,
                           struct failure *failure)
{
    for (bool may_wait = closer_is_busy();; may_wait = false) {
        int result = event_attach(event, &experiment->opener, experiment->scope, failure);
        if (result)
            event_clear(event);
        /* What an rmdir has not closed yet still holds its slots, descriptors and memory. */
        if (!may_wait || (result != -ENOSPC && result != -EMFILE && result != -EBUSY &&
                          result != -EDQUOT && result != -EPERM))
            return result;
        closer_wait();
    }
}

static int attach_in_allowed_mode(struct event *event, struct experiment *experiment,
                                  bool *restricted)
{
    struct failure failure;
    int result = attach_or_clear(event, experiment, &failure);
    *restricted =
        result == -EACCES && failure.step == STEP_OPEN && spec_restrict_to_user(event->spec);
    if (*restricted) {
        struct failure second;
        result = attach_or_clear(event, experiment, &second);
        /* If user mode is forbidden as well, it is the name as asked that needs explaining. */
        if (result == -EACCES)
            resolve(event);
        else
            failure = second;
    }
    return result ? refuse(event, experiment, &failure) : 0;
}

static void note_task(struct event *event, int directory)
{
    struct stat status = {0};
    fstat(directory, &status);
    if (event->target->kind == TARGET_CGROUP) {
        event->cgroup_id = status.st_ino;
        return;
    }
    event->task_uid = status.st_uid;
    event->task_gid = status.st_gid;
    event->program = task_program(directory);
}

int event_open(struct event *event, struct experiment *experiment)
{
    int result = resolve(event);
    if (result) {
        event->error = -result;
        if (event->findings.first)
            return result;
        return refuse(event, experiment,
                      &(struct failure){.error = -result, .step = STEP_OTHER, .cpu = -1});
    }
    if (experiment->scope.directory >= 0)
        note_task(event, experiment->scope.directory);
    event->hotplug_epoch = hotplug_epoch();
    event->began = registry_next_serial();
    bool restricted = false;
    result = attach_in_allowed_mode(event, experiment, &restricted);
    if (result)
        return result;
    event->awaits_exec = event->spec->onexec;
    sweep_prepare(event);
    event->finished = event->run = registry_next_serial();
    struct attempt attempt = experiment_attempt(experiment, event->spec);
    diagnose_opened(&attempt, restricted, &event->findings);
    return 0;
}

/* The kernel decides: it is asked for an event that needs only the rights over the target. */
static int check_rights(struct experiment *experiment, struct failure *failure)
{
    int result = attach_try(registry_host(), &experiment->opener, experiment->scope, &dummy_spec);
    failure->step = experiment->opener.helper_failed ? STEP_HELPER : STEP_OPEN;
    return result;
}

static bool name_is_taken(struct event *event)
{
    struct event *other = NULL;
    pthread_mutex_lock(&registry_lock);
    HASH_FIND_STR(event->target->events, event->name, other);
    pthread_mutex_unlock(&registry_lock);
    return other != NULL;
}

static int refuse_taken_name(struct event *event)
{
    findings_free(&event->findings);
    findings_add(&event->findings,
                 &(struct finding){.cause = "name-taken",
                                   .why = "A name on a target belongs to whoever made it first.",
                                   .evidence = "the target has an event of that name",
                                   .fix = "add :tag=WORD to the name",
                                   .source = "pmufs(5)"});
    event->error = EEXIST;
    return -EEXIST;
}

/* Returns whether the event, open or refused, has earned a directory. */
static bool open_with_rights(struct event *event, struct experiment *experiment, int reached)
{
    struct failure failure = {.step = reached == -EDQUOT ? STEP_QUOTA : STEP_ATTACH,
                              .resource = RESOURCE_DESCRIPTORS,
                              .cpu =
                                  event->target->kind == TARGET_CPU ? event->target->number : -1};
    int result = reached || event->owner.root ? reached : check_rights(experiment, &failure);
    if (result) {
        failure.error = -result;
        refuse(event, experiment, &failure);
        /* Where the rights could not be checked, another user's name must not be taken. */
        return result != -EACCES && result != -EDQUOT && !opener_needs_helper(&event->owner);
    }
    if (name_is_taken(event))
        return !refuse_taken_name(event);
    return event_open(event, experiment) != -EDQUOT;
}

/* Returns whether the event is in the tree. */
static bool publish(struct event *event, struct experiment *experiment)
{
    /* First, since the monitor reads the spec of an event that it follows with no lock. */
    int unshared = definition_share(event);
    pthread_mutex_lock(&event->lock);
    int result = event->error || unshared ? 0 : lifetime_begin(event);
    if (result) {
        lifetime_end(event);
        event_clear(event);
        refuse(event, experiment,
               &(struct failure){.error = -result, .step = STEP_ATTACH, .cpu = -1});
    }
    event_get(event);
    result = unshared ? unshared : registry_insert(event);
    if (result) {
        event->references--;
        /* Before the monitor can lock it, find it exited, and queue it for retention. */
        lifetime_end(event);
        if (result == -EEXIST)
            refuse_taken_name(event);
        else
            refuse(event, experiment,
                   &(struct failure){.error = -result, .step = STEP_OTHER, .cpu = -1});
    } else {
        /* The monitor hears of changes only for events that are in the tree. */
        lifetime_follow(event, false);
    }
    pthread_mutex_unlock(&event->lock);
    return !result;
}

static const struct finding other_pid_namespace = {
    .cause = "pid-namespace",
    .why = "Numbers are read in the daemon's pid namespace, where this one may mean an unrelated "
           "process.",
    .evidence = "the caller is not known to be in that namespace, and the target is neither its "
                "own process nor its parent in the same namespace",
    .fix = "use the self link (in a shell: cd -P /pmu/self), or run pmufs in your namespace",
    .source = "pid_namespaces(7)"};

static const struct finding other_user_namespace = {
    .cause = "user-namespace",
    .why = "A process in a user namespace may not inspect tasks outside it, even those of its uid.",
    .evidence = "the caller is not known to share a user namespace with the daemon or the target",
    .fix = "make the event from the target's user namespace, or from the daemon's",
    .source = "cap_ptrace_access_check in security/commoncap.c"};

static int check_namespaces(const struct caller *caller, struct target *target, const char *name)
{
    if (!target_kind_is_task(target->kind))
        return 0;
    int named = caller_can_name(caller, target->number);
    int reached = named > 0 ? caller_can_reach(caller, target->number) : named;
    if (reached > 0)
        return 0;
    if (reached < 0) {
        report_failure(&caller->user, target, name,
                       (struct failure){.error = -reached, .step = STEP_ATTACH});
        return reached;
    }
    report_finding(&caller->user, target, name, EACCES,
                   named ? other_user_namespace : other_pid_namespace);
    return -EACCES;
}

static int create(struct event *event)
{
    SCOPED_EXPERIMENT experiment = {.opener = OPENER_FOR(&event->owner)};
    int reached = target_begin_mkdir(event->target, event->account, &experiment.scope);
    bool published = open_with_rights(event, &experiment, reached) && publish(event, &experiment);
    target_end_mkdir(event->target, &experiment.scope);
    if (event->error)
        report_refusal(&event->owner, event->target, event->name, event->error, &event->findings);
    if (!published) {
        event_release(event);
        account_refund(event->account, RESOURCE_EVENTS, 1);
    }
    return -event_refusal(event);
}

int event_create(const struct caller *caller, struct target *target, const char *name,
                 struct event **out)
{
    slow_work_ahead();
    int result = check_namespaces(caller, target, name);
    if (result)
        return result;
    struct account *account = account_of(&caller->user);
    if (!account)
        return -ENOMEM;
    if (account_charge(account, RESOURCE_EVENTS, 1)) {
        report_failure(&caller->user, target, name,
                       (struct failure){EDQUOT, STEP_QUOTA, .resource = RESOURCE_EVENTS});
        return -EDQUOT;
    }
    struct event *event = event_new(&caller->user, account, target, name);
    if (!event) {
        account_refund(account, RESOURCE_EVENTS, 1);
        report_failure(&caller->user, target, name,
                       (struct failure){.error = ENOMEM, .step = STEP_OTHER});
        return -ENOMEM;
    }
    result = create(event);
    if (result)
        event_put(event);
    else
        *out = event;
    return result;
}

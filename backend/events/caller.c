/* What the kernel knows of a caller beyond the ids that FUSE passes on. */
#include "caller.h"

#include "../counting/opener.h"
#include "../counting/task.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LINK_SIZE = 64
};

/* Such as "user:[4026531837]", or "" if it cannot be read. */
struct namespace_id {
    char text[LINK_SIZE];
};

static struct namespace_id own_user_namespace;
static struct namespace_id own_pid_namespace;

static struct namespace_id read_namespace(pid_t tid, const char *kind)
{
    char path[LINK_SIZE];
    struct namespace_id id = {0};
    (void)snprintf(path, sizeof path, "/proc/%d/ns/%s", tid, kind);
    return readlink(path, id.text, sizeof id.text - 1) < 0 ? (struct namespace_id){0} : id;
}

static bool shares_namespace(pid_t tid, const char *kind, const struct namespace_id *own)
{
    struct namespace_id theirs = read_namespace(tid, kind);
    return strcmp(theirs.text, own->text) == 0;
}

void callers_init(void)
{
    own_user_namespace = read_namespace(getpid(), "user");
    own_pid_namespace = read_namespace(getpid(), "pid");
}

bool caller_has_admin_rights(pid_t tid)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, tid};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    return tid > 0 && syscall(SYS_capget, &header, sets) == 0 &&
           (sets[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN)) &&
           shares_namespace(tid, "user", &own_user_namespace);
}

int caller_process(const struct caller *caller)
{
    if (caller->tid <= 0)
        return -ENOENT;
    if (task_is_process(caller->tid))
        return caller->tid;
    struct lineage lineage;
    int result = task_lineage(caller->tid, &lineage);
    return result ? result : lineage.process;
}

bool caller_can_name(const struct caller *caller, pid_t tid)
{
    if (caller->tid <= 0)
        return false;
    struct namespace_id theirs = read_namespace(caller->tid, "pid");
    if (strcmp(theirs.text, own_pid_namespace.text) == 0)
        return true;
    /* A daemon that is not root may be denied the link, but never this. */
    struct lineage own;
    struct lineage named;
    if (task_lineage(caller->tid, &own))
        return false;
    if (!own.nested)
        return true;
    return task_lineage(tid, &named) == 0 &&
           (named.process == own.process ||
            (named.process == own.parent && shares_namespace(tid, "pid", &theirs)));
}

bool caller_can_reach(const struct caller *caller, pid_t tid)
{
    /* Only a helper has rights that its user's processes may lack. */
    if (!opener_needs_helper(&caller->user))
        return true;
    struct namespace_id theirs = read_namespace(caller->tid, "user");
    return strcmp(theirs.text, own_user_namespace.text) == 0 ||
           (theirs.text[0] && shares_namespace(tid, "user", &theirs));
}

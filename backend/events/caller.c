/* What the kernel knows of a caller beyond the ids that FUSE passes on. */
#include "caller.h"

#include "../counting/opener.h"
#include "../counting/task.h"
#include "process_status.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LINK_SIZE = 64
};

struct namespace_id {
    char text[LINK_SIZE]; /* such as "user:[4026531837]", or "" if it cannot be read */
    bool out_of_memory;
};

static struct namespace_id own_user_namespace;
static struct namespace_id own_pid_namespace;

static struct namespace_id read_namespace(pid_t tid, const char *kind)
{
    char path[LINK_SIZE];
    struct namespace_id id = {0};
    (void)snprintf(path, sizeof path, "/proc/%d/ns/%s", tid, kind);
    id.out_of_memory = readlink(path, id.text, sizeof id.text - 1) < 0 && errno == ENOMEM;
    return id;
}

/* Returns 1, 0 or -ENOMEM. */
static int are_the_same(struct namespace_id one, struct namespace_id other)
{
    return one.out_of_memory || other.out_of_memory ? -ENOMEM : strcmp(one.text, other.text) == 0;
}

void callers_init(void)
{
    own_user_namespace = read_namespace(getpid(), "user");
    own_pid_namespace = read_namespace(getpid(), "pid");
}

int caller_has_admin_rights(pid_t tid, bool in_own_namespace)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, tid};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    if (tid > 0 && syscall(SYS_capget, &header, sets) && errno == ENOMEM)
        return -ENOMEM;
    if (!(sets[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN)))
        return 0;
    return in_own_namespace ? are_the_same(read_namespace(tid, "user"), own_user_namespace) : 1;
}

int caller_process(const struct caller *caller)
{
    if (caller->tid <= 0)
        return -ENOENT;
    if (task_is_process(caller->tid))
        return caller->tid;
    struct process_status status;
    int result = process_status_read(caller->tid, &status);
    return result ? result : status.process;
}

int caller_can_name(const struct caller *caller, pid_t tid)
{
    if (caller->tid <= 0)
        return 0;
    struct namespace_id theirs = read_namespace(caller->tid, "pid");
    int result = are_the_same(theirs, own_pid_namespace);
    if (result)
        return result;
    /* A daemon that is not root may be denied the link, but never this. */
    struct process_status own;
    struct process_status named;
    result = process_status_read(caller->tid, &own);
    if (!result && !own.nested)
        return 1;
    if (!result)
        result = process_status_read(tid, &named);
    if (result)
        return result == -ESRCH ? 0 : result;
    if (named.process == own.facts.parent)
        return are_the_same(read_namespace(tid, "pid"), theirs);
    return named.process == own.process;
}

int caller_can_reach(const struct caller *caller, pid_t tid)
{
    /* Only a helper has rights that its user's processes may lack. */
    if (!opener_needs_helper(&caller->user))
        return 1;
    struct namespace_id theirs = read_namespace(caller->tid, "user");
    int result = are_the_same(theirs, own_user_namespace);
    return result || !theirs.text[0] ? result : are_the_same(read_namespace(tid, "user"), theirs);
}

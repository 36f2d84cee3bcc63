#include "opener.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

struct request {
    struct perf_event_attr attr;
    struct placement where;
};

struct answer {
    int result;
    int cgroup_denied;
};

static struct perf_event_attr dummy = {
    .size = sizeof dummy,
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_DUMMY,
    .exclude_kernel = 1,
    .exclude_hv = 1,
};
static struct variant dummy_variant = {.attrs = &dummy};
const struct spec dummy_spec = {.member_count = 1, .variant_count = 1, .variants = &dummy_variant};

struct perf_event_attr dummy_attr(void)
{
    return dummy;
}

int perf_open(const struct perf_event_attr *attr, struct placement where)
{
    /* The kernel writes to the attribute when it refuses its size. */
    struct perf_event_attr copy = *attr;
    bool cgroup = where.cgroup >= 0;
    long fd = syscall(SYS_perf_event_open, &copy, cgroup ? where.cgroup : where.tid, where.cpu,
                      where.leader, PERF_FLAG_FD_CLOEXEC | (cgroup ? PERF_FLAG_PID_CGROUP : 0));
    return fd < 0 ? -errno : (int)fd;
}

/* The daemon opened the cgroup with its own rights, and the kernel asks for no others. */
static bool may_open_directory(int directory)
{
    char name[sizeof "/proc/self/fd/2147483647"];
    char place[PATH_MAX] = {0};
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", directory);
    /* That the cgroup has been removed is for the kernel to say. */
    return readlink(name, place, sizeof place - 1) > 0 && (!access(place, R_OK) || errno == ENOENT);
}

static struct answer open_as_user(const struct request *request)
{
    /* The kernel lets any process measure itself, but the user may not measure this one. */
    if (request->where.tid == getpid())
        return (struct answer){.result = -EACCES};
    int fd = perf_open(&request->attr, request->where);
    if (fd < 0 || request->where.cgroup < 0 || may_open_directory(request->where.cgroup))
        return (struct answer){.result = fd};
    close(fd);
    return (struct answer){.result = -EACCES, .cgroup_denied = true};
}

static void serve_opens(int socket)
{
    struct request request;
    int leader = -1;
    while (helper_receive(socket, &request, sizeof request, &request.where.cgroup) > 0) {
        bool leads = request.where.leader < 0;
        if (leads && leader >= 0)
            close(leader);
        request.where.leader = leads ? -1 : leader;
        struct answer answer = open_as_user(&request);
        int fd = answer.result;
        if (helper_send(socket, &answer, sizeof answer, fd < 0 ? -1 : fd))
            return;
        if (leads)
            leader = fd;
        else if (fd >= 0)
            close(fd);
        if (request.where.cgroup >= 0)
            close(request.where.cgroup);
    }
}

bool opener_needs_helper(const struct credentials *user)
{
    /* A daemon that is not root serves only its own user. */
    return !user->root && geteuid() == 0;
}

int opener_open(struct opener *opener, const struct perf_event_attr *attr, struct placement where)
{
    if (!opener_needs_helper(opener->user))
        return perf_open(attr, where);

    struct helper *helper = &opener->helper;
    struct request request = {*attr, where};
    struct answer answer = {0};
    int fd = -1;
    ssize_t result = helper->socket < 0 ? helper_start(helper, serve_opens, opener->user) : 0;
    if (!result)
        result = helper_send(helper->socket, &request, sizeof request, where.cgroup);
    if (!result)
        result = helper_receive(helper->socket, &answer, sizeof answer, &fd);
    opener->helper_failed = result < 0;
    opener->cgroup_denied = answer.cgroup_denied;
    if (result < 0) {
        helper_end(helper);
        return result == -EAGAIN ? -ETIMEDOUT : (int)result;
    }
    return answer.result < 0 ? answer.result : fd;
}

void opener_end(struct opener *opener)
{
    helper_end(&opener->helper);
}

#include "request.h"

#include "clock.h"
#include "options.h"

#include <errno.h>
#include <stdlib.h>

enum {
    USUAL_GROUPS = 64,
    REMEMBERED_CALLERS = 16,
    VERDICT_LIFE_NS = 10 * 1000 * 1000
};

int request_add_groups(fuse_req_t request, struct credentials *user)
{
    for (int room = USUAL_GROUPS;;) {
        gid_t *groups = calloc((size_t)room, sizeof *groups);
        if (!groups)
            return -ENOMEM;
        /* Where they cannot be read, the caller does without them, and so has fewer rights. */
        int count = fuse_req_getgroups(request, room, groups);
        if (count <= room) {
            user->groups = groups;
            user->group_count = count < 0 ? 0 : (size_t)count;
            return 0;
        }
        free(groups);
        room = count;
    }
}

static bool has_readers_group(fuse_req_t request, struct credentials user)
{
    if (request_add_groups(request, &user))
        return false;
    bool member = false;
    for (size_t i = 0; i < user.group_count; i++)
        member |= user.groups[i] == options.readers;
    free(user.groups);
    return member;
}

/* Reading groups from /proc costs more than a request does, and one cat makes several of those. */
static bool is_reader(fuse_req_t request, const struct caller *caller)
{
    static _Thread_local struct verdict {
        struct caller caller;
        uint64_t expiry_ns;
    } verdicts[REMEMBERED_CALLERS];
    if (caller->user.gid == options.readers)
        return true;
    struct verdict *verdict = &verdicts[(unsigned)caller->tid % REMEMBERED_CALLERS];
    struct caller *known = &verdict->caller;
    uint64_t now = clock_now_ns();
    if (now >= verdict->expiry_ns || known->tid != caller->tid ||
        known->user.uid != caller->user.uid || known->user.gid != caller->user.gid) {
        *verdict = (struct verdict){*caller, now + VERDICT_LIFE_NS};
        known->reader = has_readers_group(request, caller->user);
    }
    return known->reader;
}

struct caller request_caller(fuse_req_t request)
{
    const struct fuse_ctx *context = fuse_req_ctx(request);
    struct caller caller = {.user = {.uid = context->uid, .gid = context->gid},
                            .tid = context->pid};
    caller.user.root = context->uid == 0 && caller_has_admin_rights(context->pid);
    caller.reader = options.has_readers && !caller.user.root && is_reader(request, &caller);
    return caller;
}

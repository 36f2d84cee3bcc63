#include "request.h"

#include "options.h"

#include <errno.h>
#include <stdlib.h>

enum {
    USUAL_GROUPS = 64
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

static bool is_reader(fuse_req_t request, struct credentials user)
{
    bool member = user.gid == options.readers;
    if (member || request_add_groups(request, &user))
        return member;
    for (size_t i = 0; i < user.group_count; i++)
        member |= user.groups[i] == options.readers;
    free(user.groups);
    return member;
}

struct caller request_caller(fuse_req_t request)
{
    const struct fuse_ctx *context = fuse_req_ctx(request);
    struct caller caller = {.user = {.uid = context->uid, .gid = context->gid},
                            .tid = context->pid};
    caller.user.root = context->uid == 0 && caller_has_admin_rights(context->pid);
    caller.reader = options.has_readers && !caller.user.root && is_reader(request, caller.user);
    return caller;
}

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
        errno = 0;
        int count = fuse_req_getgroups(request, room, groups);
        if (count < 0 && (errno == EMFILE || errno == ENFILE)) {
            free(groups);
            return -EMFILE;
        }
        if (count <= room) {
            user->groups = groups;
            user->group_count = count < 0 ? 0 : (size_t)count;
            return 0;
        }
        free(groups);
        room = count;
    }
}

static int find_readers_group(fuse_req_t request, struct caller *caller)
{
    struct credentials user = {0};
    int result = request_add_groups(request, &user);
    for (size_t i = 0; i < user.group_count; i++)
        caller->reader |= user.groups[i] == options.readers;
    free(user.groups);
    /* At the descriptor limit their own files, which say so, must still open. */
    caller->may_be_reader = result == -EMFILE;
    return caller->may_be_reader ? 0 : result;
}

/* Reading groups from /proc costs more than a request does, and one cat makes several of those. */
static int recall_readers_group(fuse_req_t request, struct caller *caller)
{
    static _Thread_local struct verdict {
        struct caller caller;
        uint64_t expiry_ns;
    } verdicts[REMEMBERED_CALLERS];
    struct verdict *verdict = &verdicts[(unsigned)caller->tid % REMEMBERED_CALLERS];
    const struct caller *known = &verdict->caller;
    uint64_t now = clock_now_ns();
    if (now < verdict->expiry_ns && known->tid == caller->tid &&
        known->user.uid == caller->user.uid && known->user.gid == caller->user.gid) {
        caller->reader = known->reader;
        return 0;
    }
    int result = find_readers_group(request, caller);
    if (!result && !caller->may_be_reader)
        *verdict = (struct verdict){*caller, now + VERDICT_LIFE_NS};
    return result;
}

static int identify(fuse_req_t request, bool strictly, struct caller *caller)
{
    const struct fuse_ctx *context = fuse_req_ctx(request);
    int admin = context->uid == 0 ? caller_has_admin_rights(context->pid, strictly) : 0;
    *caller = (struct caller){.user = {.uid = context->uid, .gid = context->gid, .root = admin > 0},
                              .tid = context->pid};
    if (admin || !options.has_readers)
        return admin < 0 ? admin : 0;
    caller->reader = context->gid == options.readers;
    return caller->reader ? 0 : recall_readers_group(request, caller);
}

static bool identify_or_reply(fuse_req_t request, bool strictly, struct caller *caller)
{
    int result = identify(request, strictly, caller);
    if (result)
        fuse_reply_err(request, -result);
    return !result;
}

/* A private mount holds only its owner's events, and is theirs to read, as their files are. */
bool request_identify(fuse_req_t request, struct caller *caller)
{
    return identify_or_reply(request, options.registry.shared, caller);
}

bool request_identify_maker(fuse_req_t request, struct caller *caller)
{
    return identify_or_reply(request, true, caller);
}

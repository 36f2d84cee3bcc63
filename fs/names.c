/* Requests that look up, make and remove names. */
#include "operations.h"

#include "files.h"
#include "options.h"
#include "request.h"
#include "tree.h"

#include <errno.h>
#include <stdio.h>

enum {
    CACHE_SECONDS = 86400
};

/*
 * Users of one inode share what the kernel keeps of it: its names and size, inotify watches, locks,
 * and that it was removed. So each user gets inodes of their own for all that depends on events.
 */
static uint64_t viewer_of(const struct caller *caller, const struct node *parent,
                          const struct meaning *meaning)
{
    if (!options.registry.shared || parent->is.kind != NODE_ROOT)
        return 0;
    if (meaning->file ? !meaning->file->count_rows
                      : meaning->kind == NODE_CATALOGUE || meaning->kind == NODE_SELF)
        return 0;
    return caller->user.root ? UINT64_MAX : (uint64_t)caller->user.uid + 1;
}

/* Takes over the meaning's references. */
static int reply_entry(fuse_req_t request, const struct caller *caller, struct node *parent,
                       const char *name, struct meaning *meaning)
{
    uint64_t viewer = viewer_of(caller, parent, meaning);
    /* Root can remove a user's event through inodes that are not theirs, so those are asked for. */
    bool cached = meaning->kind == NODE_EVENT
                      ? !options.registry.shared && !event_refusal(meaning->event)
                      : !viewer;
    struct node *node = node_obtain(parent, viewer, name, meaning);
    if (!node)
        return -ENOMEM;
    const struct fuse_entry_param entry = {.ino = node_id(node),
                                           .attr = attributes_of(node),
                                           .entry_timeout = cached ? CACHE_SECONDS : 0};
    if (fuse_reply_entry(request, &entry))
        node_forget(node, 1);
    return 0;
}

static int resolve(const struct caller *caller, const struct node *directory, const char *name,
                   struct meaning *out)
{
    int result = tree_check(caller, directory);
    return result ? result : tree_resolve(caller, directory, name, out);
}

void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    struct node *directory = node_from_id(parent);
    struct meaning meaning = {0};
    int result = resolve(&caller, directory, name, &meaning);
    /* mkdir does not retry the path after an ESTALE from its lookup, only after its own. */
    if (result == -ESTALE && directory->is.kind == NODE_TARGET && !file_is_in_targets(name))
        result = -ENOENT;
    if (!result)
        result = reply_entry(request, &caller, directory, name, &meaning);
    if (result)
        fuse_reply_err(request, -result);
}

void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups)
{
    node_forget(node_from_id(id), lookups);
    fuse_reply_none(request);
}

void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    (void)id;
    int process = caller_process(&(struct caller){.tid = fuse_req_ctx(request)->pid});
    char link[16];
    (void)snprintf(link, sizeof link, "%d", process);
    if (process < 0)
        fuse_reply_err(request, -process);
    else
        fuse_reply_readlink(request, link);
}

static int make_event(fuse_req_t request, struct caller *caller, struct node *directory,
                      const char *name)
{
    struct event *event = NULL;
    int result = caller->user.root ? 0 : request_add_groups(request, &caller->user);
    /* The mkdir is about to meet the descriptor limit itself, and will explain it. */
    if (!result || result == -EMFILE)
        result = event_create(caller, directory->is.target, name, &event);
    free(caller->user.groups);
    if (result)
        return result;
    event_get(event);
    struct meaning meaning = tree_event_meaning(directory, event);
    result = reply_entry(request, caller, directory, name, &meaning);
    if (result) {
        struct removal removal = {0};
        event_remove(caller, event, &removal);
        removal_finish(&removal);
    }
    event_put(event);
    return result;
}

static void write_path(const struct node *directory, struct text *out)
{
    const struct node *written = node_from_id(FUSE_ROOT_ID);
    while (written != directory) {
        const struct node *next = directory;
        while (next->parent != written)
            next = next->parent;
        text_printf(out, "%s/", next->name);
        written = next;
    }
}

static int refuse_mkdir(const struct caller *caller, const struct node *directory, const char *name)
{
    /* mkdir -p on a number: the lookup before this one has explained what is missing. */
    if (!directory->is.target && strpbrk(name, "0123456789") &&
        !name[strspn(name, "0123456789" NUMBER_PADDING)])
        return -ENOENT;
    SCOPED_TEXT path = {0};
    write_path(directory, &path);
    text_add(&path, name);
    return report_misplaced_mkdir(caller, text_string(&path));
}

void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    (void)mode;
    struct caller caller;
    if (!request_identify_maker(request, &caller))
        return;
    struct node *directory = node_from_id(parent);
    int result = tree_check(&caller, directory);
    if (!result && directory->is.kind == NODE_TARGET)
        result = make_event(request, &caller, directory, name);
    else if (!result)
        result = refuse_mkdir(&caller, directory, name);
    if (result)
        fuse_reply_err(request, -result);
}

static int remove_directory(const struct caller *caller, struct node *parent,
                            const struct meaning *meaning, struct removal *removal)
{
    switch (meaning->kind) {
    case NODE_TARGET:
        target_remove_events(caller, meaning->target, removal);
        return 0;
    case NODE_EVENT:
        /* rm -r holds the target open, and would fail if that vanished with its last event. */
        if (parent->open_handles && event_access(caller, meaning->event) == ACCESS_FULL)
            target_keep_for(meaning->target, caller->tid);
        return event_remove(caller, meaning->event, removal);
    case NODE_MEMBER:
        /* As with its files, nothing happens; that lets rm -r go on to the group. */
        return event_access(caller, meaning->event) == ACCESS_FULL ? 0 : -EACCES;
    default:
        return -EPERM;
    }
}

void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    struct node *directory = node_from_id(parent);
    struct meaning meaning = {0};
    struct removal removal = {0};
    int result = resolve(&caller, directory, name, &meaning);
    if (!result)
        result = remove_directory(&caller, directory, &meaning, &removal);
    if (!result)
        node_unname(directory, viewer_of(&caller, directory, &meaning), name);
    fuse_reply_err(request, -result);
    removal_finish(&removal);
    meaning_release(&meaning);
}

/* A file goes only with its directory. Saying yes, and doing nothing, is what lets rm -r work. */
void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    (void)name;
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    const struct node *directory = node_from_id(parent);
    int result = directory->is.target ? tree_check(&caller, directory) : -EPERM;
    if (!result && directory->is.event && event_access(&caller, directory->is.event) != ACCESS_FULL)
        result = -EACCES;
    /* rm -r on a glob has more of these files to come after the last event. */
    if (!result && directory->is.kind == NODE_TARGET)
        target_keep_for(directory->is.target, caller.tid);
    fuse_reply_err(request, -result);
}

/* The one read path. Text is made at offset 0, and later offsets see the same text. */
#include "operations.h"

#include "files.h"
#include "handle.h"
#include "receive.h"
#include "request.h"
#include "slow.h"
#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

static struct handle *handle_of(const struct fuse_file_info *info)
{
    return (struct handle *)info->fh;
}

static bool is_directory(const struct node *node)
{
    return S_ISDIR(tree_type(node->is.kind));
}

static void close_handle(struct handle *handle)
{
    if (handle->stream)
        stream_file_close(handle);
    handle->node->open_handles--;
    handle_close(handle);
}

static int check_open(const struct caller *caller, const struct node *node, int flags)
{
    int result = tree_check(caller, node);
    if (result)
        return result;
    if ((flags & O_ACCMODE) != O_RDONLY && !(node->is.file && node->is.file->take_input))
        return -EACCES;
    /* A reader must not take their own events for everyone's. */
    if (caller->may_be_reader && !node->is.event && node->is.file && node->is.file->count_rows)
        return -EMFILE;
    return file_check_access(&node->is, caller);
}

void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info)
{
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    struct node *node = node_from_id(id);
    struct handle *handle = NULL;
    int result = check_open(&caller, node, info->flags);
    if (!result)
        result = handle_open(node, &caller, &handle);
    if (result) {
        fuse_reply_err(request, -result);
        return;
    }
    node->open_handles++;
    info->fh = (uintptr_t)handle;
    info->direct_io = !is_directory(node);
    /* Nothing is in the page cache, so the kernel need not empty it at each open. */
    info->keep_cache = 1;
    info->nonseekable = node->is.file && !node->is.file->write_text;
    result = info->nonseekable ? stream_file_open(handle) : 0;
    if (result) {
        close_handle(handle);
        fuse_reply_err(request, -result);
    } else if (fuse_reply_open(request, info)) {
        close_handle(handle);
    }
}

void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info)
{
    (void)id;
    close_handle(handle_of(info));
    fuse_reply_err(request, 0);
}

static int add_entry(void *context, const char *name, mode_t type)
{
    struct handle *handle = context;
    struct text *text = &handle->text;
    const struct stat status = {.st_ino = node_child_inode(handle->node, name), .st_mode = type};
    size_t size = fuse_add_direntry(NULL, NULL, 0, name, NULL, 0);
    if (text_reserve(text, size))
        text->length += fuse_add_direntry(NULL, text->data + text->length, size, name, &status,
                                          (off_t)(text->length + size));
    return text->error;
}

static int write_text(struct handle *handle)
{
    const struct node *node = handle->node;
    if (node->is.kind == NODE_CATALOGUE_ENTRY)
        return write_catalogue_entry(&handle->caller, node->parent->name, node->name,
                                     &handle->text);
    if (node->is.file) {
        struct subject subject = subject_of(&node->is, &handle->caller);
        return node->is.file->write_text(&subject, &handle->text);
    }
    add_entry(handle, ".", S_IFDIR);
    add_entry(handle, "..", S_IFDIR);
    return tree_list(&handle->caller, node, add_entry, handle);
}

void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
             struct fuse_file_info *info)
{
    (void)id;
    struct handle *handle = handle_of(info);
    /*
     * A read with no owner is the page cache's, on behalf of sendfile or splice. It would stop at
     * st_size and be kept for later readers. Refused, those tools turn to plain reads.
     */
    if (!info->lock_owner && !is_directory(handle->node)) {
        fuse_reply_err(request, EINVAL);
        return;
    }
    if (handle->stream) {
        stream_file_read(handle, request, size, !(info->flags & O_NONBLOCK));
        return;
    }
    slow_lock(&handle->lock);
    int result = offset && handle->has_text ? 0 : handle_renew_text(handle, write_text);
    size_t left = (size_t)offset < handle->text.length ? handle->text.length - (size_t)offset : 0;
    size_t given = left < size ? left : size;
    receive_note_reply(given);
    if (result)
        fuse_reply_err(request, -result);
    else
        fuse_reply_buf(request, given ? handle->text.data + offset : NULL, given);
    pthread_mutex_unlock(&handle->lock);
}

void on_write(fuse_req_t request, fuse_ino_t id, const char *input, size_t size, off_t offset,
              struct fuse_file_info *info)
{
    (void)offset;
    const struct node *node = node_from_id(id);
    struct subject subject = subject_of(&node->is, &handle_of(info)->caller);
    int result = node->is.file->take_input(&subject, input, size);
    if (result)
        fuse_reply_err(request, -result);
    else
        fuse_reply_write(request, size);
}

/* One ENOSYS would turn poll off for the whole mount, so every file answers. */
void on_poll(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info,
             struct fuse_pollhandle *poller)
{
    (void)id;
    struct handle *handle = handle_of(info);
    unsigned ready = POLLIN | POLLRDNORM;
    if (!handle->stream) {
        ready |= POLLOUT | POLLWRNORM;
        fuse_pollhandle_destroy(poller);
    } else if (!stream_file_poll(handle, poller)) {
        ready = 0;
    }
    fuse_reply_poll(request, ready);
}

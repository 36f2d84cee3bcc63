/* What stat and access say. Attributes are never cached, so each stat checks its node. */
#include "operations.h"

#include "files.h"
#include "request.h"
#include "tree.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 512,
    LEAST_SIZE = 4096,
    CATALOGUE_ENTRY_SIZE = 65536,
    SPARE_ROWS = 16,
    MOST_SIZE = 256 << 20
};

/*
 * The true size is not known before a read. Tools copy nothing of a file of size 0, and some stop
 * at the size, so it is a bound. Blocks that cover it tell cp that there are no holes, and a block
 * size as large tells wc and tail that it is not to be trusted.
 */
static void set_size(struct stat *status, size_t bound)
{
    status->st_size = LEAST_SIZE;
    while ((size_t)status->st_size < bound && status->st_size < MOST_SIZE)
        status->st_size *= 2;
    status->st_blksize = (blksize_t)status->st_size;
    status->st_blocks = status->st_size / BLOCK_BYTES;
}

struct stat attributes_of(const struct node *node)
{
    const struct meaning *is = &node->is;
    /* One link tells find that the number of subdirectories is unknown. */
    struct stat status = {.st_ino = node->inode,
                          .st_nlink = 1,
                          .st_mode = tree_type(is->kind),
                          .st_uid = is->event ? event_owner(is->event) : geteuid(),
                          .st_gid = getegid()};
    clock_gettime(CLOCK_REALTIME_COARSE, &status.st_mtim);
    status.st_atim = status.st_ctim = status.st_mtim;
    if (S_ISREG(status.st_mode)) {
        status.st_mode |= is->file && is->file->take_input ? 0644 : 0444;
        set_size(&status, is->file ? is->file->row_bytes : CATALOGUE_ENTRY_SIZE);
    } else {
        status.st_mode |= S_ISLNK(status.st_mode) ? 0777 : 0755;
    }
    return status;
}

static void reply_attributes(fuse_req_t request, const struct node *node)
{
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    /* An open file keeps its meaning, and cat gives up on one that fstat does not know. */
    int result = node->is.file && node->open_handles ? 0 : tree_check(&caller, node);
    if (result) {
        fuse_reply_err(request, -result);
        return;
    }
    struct stat status = attributes_of(node);
    const struct file *file = node->is.file;
    if (file && file->count_rows && !file_check_access(&node->is, &caller)) {
        struct subject subject = subject_of(&node->is, &caller);
        set_size(&status, (file->count_rows(&subject) + SPARE_ROWS) * file->row_bytes);
    }
    fuse_reply_attr(request, &status, 0);
}

void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info)
{
    /* Only a seek from the end names an open file here. Refused, tail reads the text through. */
    if (info)
        fuse_reply_err(request, ESPIPE);
    else
        reply_attributes(request, node_from_id(id));
}

/* Changes nothing, but says yes to what mkdir -m and `> control` ask for on the way. */
void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                struct fuse_file_info *info)
{
    (void)wanted, (void)info;
    if (which & (FUSE_SET_ATTR_UID | FUSE_SET_ATTR_GID))
        fuse_reply_err(request, EPERM);
    else
        reply_attributes(request, node_from_id(id));
}

void on_access(fuse_req_t request, fuse_ino_t id, int mask)
{
    struct caller caller;
    if (!request_identify(request, &caller))
        return;
    const struct node *node = node_from_id(id);
    int result = tree_check(&caller, node);
    /* Whoever may read a file may also "write" it here, or rm -r would ask about each one. */
    if (!result && mask != F_OK)
        result = file_check_access(&node->is, &caller);
    fuse_reply_err(request, -result);
}

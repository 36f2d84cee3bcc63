#include "operations.h"

#include <errno.h>

static void on_init(void *data, struct fuse_conn_info *connection)
{
    (void)data;
    /* Nothing is cached that could go stale, and a read is one request. */
    connection->want &= ~(unsigned)(FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_ASYNC_DIO);
    connection->want |= connection->capable & FUSE_CAP_PARALLEL_DIROPS;
}

/* Without these, a mistyped `echo stop > contrl` or a mv would say "Function not implemented". */

static void on_mknod(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                     dev_t device)
{
    (void)parent, (void)name, (void)mode, (void)device;
    fuse_reply_err(request, EACCES);
}

static void on_symlink(fuse_req_t request, const char *link, fuse_ino_t parent, const char *name)
{
    (void)link, (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

static void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name,
                      fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
    (void)parent, (void)name, (void)new_parent, (void)new_name, (void)flags;
    fuse_reply_err(request, EPERM);
}

const struct fuse_lowlevel_ops operations = {
    .init = on_init,
    .lookup = on_lookup,
    .forget = on_forget,
    .readlink = on_readlink,
    .mkdir = on_mkdir,
    .rmdir = on_rmdir,
    .unlink = on_unlink,
    .mknod = on_mknod,
    .symlink = on_symlink,
    .rename = on_rename,
    .getattr = on_getattr,
    .setattr = on_setattr,
    .access = on_access,
    .open = on_open,
    .read = on_read,
    .write = on_write,
    .poll = on_poll,
    .release = on_release,
    .opendir = on_open,
    .readdir = on_read,
    .releasedir = on_release,
};

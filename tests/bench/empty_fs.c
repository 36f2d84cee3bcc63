/*
 * The least that a libfuse file system can do, on libfuse's default threaded loop: `count` is a
 * file that holds 1, and any other name is a directory. Usage: bench-empty-fs MOUNTPOINT
 */
#include <err.h>
#include <fuse_lowlevel.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT_INODE = 1000,
    CACHE_SECONDS = 86400
};

static struct stat attributes_of(fuse_ino_t inode)
{
    return (struct stat){.st_ino = inode,
                         .st_nlink = 1,
                         .st_size = 4096,
                         .st_mode = inode == COUNT_INODE ? S_IFREG | 0444 : S_IFDIR | 0755};
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    fuse_ino_t inode = strcmp(name, "count") == 0 ? COUNT_INODE : parent + 1;
    fuse_reply_entry(request, &(struct fuse_entry_param){.ino = inode,
                                                         .attr = attributes_of(inode),
                                                         .attr_timeout = CACHE_SECONDS,
                                                         .entry_timeout = CACHE_SECONDS});
}

static void on_getattr(fuse_req_t request, fuse_ino_t inode, struct fuse_file_info *file)
{
    (void)file;
    struct stat status = attributes_of(inode);
    fuse_reply_attr(request, &status, CACHE_SECONDS);
}

static void on_open(fuse_req_t request, fuse_ino_t inode, struct fuse_file_info *file)
{
    (void)inode;
    file->direct_io = 1;
    file->noflush = 1;
    fuse_reply_open(request, file);
}

static void on_read(fuse_req_t request, fuse_ino_t inode, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)inode, (void)file;
    fuse_reply_buf(request, "1\n", offset == 0 && size >= 2 ? 2 : 0);
}

int main(int argc, char **argv)
{
    static const struct fuse_lowlevel_ops operations = {
        .lookup = on_lookup, .getattr = on_getattr, .open = on_open, .read = on_read};
    if (argc != 2)
        errx(2, "usage: bench-empty-fs MOUNTPOINT");
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session =
        fuse_session_new(&arguments, &operations, sizeof operations, NULL);
    if (!session || fuse_session_mount(session, argv[1]) || fuse_daemonize(0))
        return EXIT_FAILURE;
    return fuse_session_loop_mt(session, fuse_loop_cfg_create()) ? EXIT_FAILURE : EXIT_SUCCESS;
}

/*
 * The least that a libfuse file system can do. `count` is a file that holds 1, `bytes-N` is one of
 * that length, and any other name is a directory. For the floor of an attach, `PID/event` can be
 * made and removed.
 *
 * Usage: bench-empty-fs peer|floor MOUNTPOINT. A peer runs libfuse's default threaded loop; a floor
 * is one thread that waits for requests as pmufs does.
 */
#include "../../fs/receive.h"
#include "least_attach.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A process's inode is this plus its number, and a file's the next plus its length. */
    PROCESS_INODE = 1 << 29,
    EMPTY_FILE_INODE = 1 << 30,
    LARGEST_FILE = 1 << 28,
    CACHE_SECONDS = 86400
};

static char text[LARGEST_FILE];

static struct stat attributes_of(fuse_ino_t inode)
{
    return (struct stat){.st_ino = inode,
                         .st_nlink = 1,
                         .st_size = 4096,
                         .st_mode = inode >= EMPTY_FILE_INODE ? S_IFREG | 0444 : S_IFDIR | 0755};
}

static void reply_entry(fuse_req_t request, fuse_ino_t inode)
{
    fuse_reply_entry(request, &(struct fuse_entry_param){.ino = inode,
                                                         .attr = attributes_of(inode),
                                                         .attr_timeout = CACHE_SECONDS,
                                                         .entry_timeout = CACHE_SECONDS});
}

static void reply_directory(fuse_req_t request)
{
    static _Atomic fuse_ino_t last_directory = FUSE_ROOT_ID;
    reply_entry(request, ++last_directory);
}

static void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    (void)name, (void)mode;
    least_attach((pid_t)(parent - PROCESS_INODE), fuse_req_ctx(request)->pid);
    reply_directory(request);
}

static void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    (void)parent, (void)name;
    fuse_reply_err(request, 0);
    least_detach();
}

/* Untouched pages would all be one, and far quicker to copy than a real text. */
static void reply_file(fuse_req_t request, size_t length)
{
    if (length > sizeof text)
        errx(EXIT_FAILURE, "no file can have %zu bytes", length);
    memset(text, '\n', length);
    text[0] = '1';
    reply_entry(request, EMPTY_FILE_INODE + length);
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    if (strcmp(name, "event") == 0)
        fuse_reply_err(request, ENOENT);
    else if (strcmp(name, "count") == 0)
        reply_file(request, strlen("1\n"));
    else if (strncmp(name, "bytes-", strlen("bytes-")) == 0)
        reply_file(request, strtoul(name + strlen("bytes-"), NULL, 10));
    else if (parent == FUSE_ROOT_ID)
        reply_entry(request, PROCESS_INODE + strtoul(name, NULL, 10));
    else
        reply_directory(request);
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
    (void)file;
    if (!offset)
        least_read();
    size_t length = inode - EMPTY_FILE_INODE;
    size_t left = (size_t)offset < length ? length - (size_t)offset : 0;
    fuse_reply_buf(request, text + length - left, left < size ? left : size);
}

static void serve_alone(struct fuse_session *session)
{
    struct fuse_buf buffer = {0};
    for (int size = 0; (size = receive_request(session, &buffer)) > 0 || size == -EAGAIN;)
        if (size > 0)
            fuse_session_process_buf(session, &buffer);
    free(buffer.mem);
}

int main(int argc, char **argv)
{
    static const struct fuse_lowlevel_ops operations = {.lookup = on_lookup,
                                                        .getattr = on_getattr,
                                                        .mkdir = on_mkdir,
                                                        .rmdir = on_rmdir,
                                                        .open = on_open,
                                                        .read = on_read};
    if (argc != 3)
        errx(2, "usage: bench-empty-fs peer|floor MOUNTPOINT");
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session =
        fuse_session_new(&arguments, &operations, sizeof operations, NULL);
    if (!session || fuse_session_mount(session, argv[2]) || fuse_daemonize(0))
        return EXIT_FAILURE;
    if (strcmp(argv[1], "peer") == 0)
        return fuse_session_loop_mt(session, fuse_loop_cfg_create()) ? EXIT_FAILURE : EXIT_SUCCESS;
    serve_alone(session);
    return EXIT_SUCCESS;
}

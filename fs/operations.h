/* The handlers of FUSE requests. Each path through one ends in exactly one reply. */
#pragma once

#include <fuse_lowlevel.h>

extern const struct fuse_lowlevel_ops operations;

/* names.c */
void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups);
void on_readlink(fuse_req_t request, fuse_ino_t id);
void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name);

/* attributes.c */
struct node;
struct stat attributes_of(const struct node *node);
void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info);
void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                struct fuse_file_info *info);
void on_access(fuse_req_t request, fuse_ino_t id, int mask);

/* reading.c: directories are opened, read and released as files are. */
void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info);
void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
             struct fuse_file_info *info);
void on_write(fuse_req_t request, fuse_ino_t id, const char *input, size_t size, off_t offset,
              struct fuse_file_info *info);
void on_poll(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info,
             struct fuse_pollhandle *poller);
void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info);

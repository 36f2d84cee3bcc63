/* The command line of the daemon. */
#pragma once

#include "registry.h"

#include <fuse_opt.h>

struct options {
    const char *mount_point;
    bool foreground;
    bool has_readers;
    gid_t readers;
    struct registry_options registry;
    struct fuse_args fuse; /* what is left for libfuse */
};

/* Set once, at the start. */
extern struct options options;

enum {
    KEEP_GOING = -1
};

/* Returns KEEP_GOING, or the exit status after it has printed help or an error. */
int options_parse(int argc, char **argv);

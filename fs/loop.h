#pragma once

#include <fuse_lowlevel.h>

/* Holds SIGTERM, SIGINT and SIGHUP back for the loop. Returns 0 or -errno. */
int loop_init(void);
/* Serves requests until one of those signals, or an unmount. Returns 0 or -errno. */
int loop_run(struct fuse_session *mounted);

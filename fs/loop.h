#pragma once

#include <fuse_lowlevel.h>

/* Makes SIGTERM, SIGINT and SIGHUP end the loop. Returns 0 or -errno. */
int loop_init(void);
/* Serves requests until a signal or an unmount, then unmounts and exits. */
_Noreturn void loop_run(struct fuse_session *mounted);

/* Whose rights something is done with. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct credentials {
    uid_t uid;
    gid_t gid;
    bool root; /* uid 0 with CAP_SYS_ADMIN in the daemon's user namespace */
    size_t group_count;
    gid_t *groups;
};

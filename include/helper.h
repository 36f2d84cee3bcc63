/* Child processes that act with other rights than the daemon's. */
#pragma once

#include "credentials.h"

struct helper {
    int socket; /* SOCK_SEQPACKET; sends and receives time out with EAGAIN */
    int pidfd;
};

#define HELPER_NONE ((struct helper){.socket = -1, .pidfd = -1})
enum {
    HELPER_TIMEOUT_SECONDS = 5
};

/*
 * Forks the small process from which all helpers are forked, so that none holds the daemon's
 * descriptors or memory. First raises the limit on descriptors, for them and the daemon alike.
 * Call it once, before any thread starts.
 */
int helpers_init(void);

/*
 * Runs serve(socket) in a new, non-dumpable process. It has the ids of `as` and no capabilities,
 * unless `as` is root. NULL means no rights at all (user nobody). A daemon that is not root can
 * only pass on its own ids. Returns 0 or -errno.
 */
int helper_start(struct helper *helper, void (*serve)(int socket), const struct credentials *as);
/* Kills the helper. Takes HELPER_NONE too. */
void helper_end(struct helper *helper);

/* One message, and a descriptor unless `fd` is -1. Returns 0 or -errno. */
int helper_send(int socket, const void *message, size_t size, int fd);
/*
 * Returns the size, -EPIPE once the peer is gone, or another -errno. `fd` (may be NULL) gets the
 * descriptor that came with it, or -1.
 */
ssize_t helper_receive(int socket, void *message, size_t size, int *fd);

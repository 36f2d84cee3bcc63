/* The one thread that waits for every ring buffer. Thread-safe. */
#pragma once

#include "hash.h"

#include <stdint.h>

struct watch {
    void (*ready)(void *context); /* must not wait, since every user's rings would */
    void *context;
    uint64_t id; /* 0 until started */
    UT_hash_handle hh;
};

/* Both return 0 or -errno. */
int watch_start(struct watch *watch);
int watch_add(const struct watch *watch, int fd);
void watch_remove(int fd);
/* When it returns, `ready` is not running and will not be called. */
void watch_stop(struct watch *watch);

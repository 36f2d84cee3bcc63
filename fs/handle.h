/* An open file or directory. */
#pragma once

#include "node.h"

#include <pthread.h>

struct handle {
    struct node *node;
    struct caller caller; /* as at the open */
    struct account *account;

    pthread_mutex_t lock;
    struct text text;
    size_t charged; /* to the account, for the text */
    bool has_text;

    /* For a stream, `text` is what has been taken from the recorder and not yet read. */
    struct stream *stream;
    size_t delivered;
    struct fuse_pollhandle *poller;
    fuse_req_t waiting; /* under the lock of the list of handles */
    size_t waiting_size;

    struct handle *prev;
    struct handle *next;
};

/* Returns 0 or -errno. */
int handle_open(struct node *node, const struct caller *caller, struct handle **out);
void handle_close(struct handle *handle);

/* With the handle's lock: empties the text, lets `write` fill it, and charges for it. */
int handle_renew_text(struct handle *handle, int (*write)(struct handle *handle));

/* Keeps a read without a thread, until it is taken back or interrupted. False if it already is. */
bool handle_park(struct handle *handle, fuse_req_t request);
/* Call before handle_park, with no lock held. */
void handle_allow_interrupt(fuse_req_t request);
/* NULL if no read waits. */
fuse_req_t handle_unpark(struct handle *handle);

/* stream.c */
int stream_file_open(struct handle *handle);
void stream_file_close(struct handle *handle);
void stream_file_read(struct handle *handle, fuse_req_t request, size_t size, bool may_wait);
/* Takes over `poller`, and returns whether a read would not wait. */
bool stream_file_poll(struct handle *handle, struct fuse_pollhandle *poller);

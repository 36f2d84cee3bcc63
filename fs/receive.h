#pragma once

#include <fuse_lowlevel.h>

/* Waits for a request, as fuse_session_receive_buf does, or gives -EAGAIN. One thread at a time. */
int receive_request(struct fuse_session *session, struct fuse_buf *buffer);
/* A client takes a while over a long reply, so its next request is not looked out for. */
void receive_note_reply(size_t size);

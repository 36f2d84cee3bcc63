/*
 * A slow request takes a thread, and often a helper process. So that no user can take all that
 * there are, their further requests wait, without either, for one of their slow ones to end.
 */
#pragma once

#include <fuse_lowlevel.h>
#include <stdbool.h>

/* For each request. True if a copy has been kept for later, and it is not to be served now. */
bool turns_defer(const struct fuse_buf *request);
/* The request that this thread is serving has turned out to be slow. */
void turns_begin(void);
/* After that request: serves those of its user that were kept. */
void turns_end(struct fuse_session *session);

/* The `stream` file: the only one whose reads wait. A waiting read holds no thread. */
#include "handle.h"

#include "slow.h"

#include <errno.h>

enum {
    PIECE_BYTES = 128 << 10
};

static int take_piece(struct handle *handle)
{
    return stream_read(handle->stream, PIECE_BYTES, &handle->text);
}

/* Returns 0 once there is text to deliver or the stream has ended, and -EAGAIN until then. */
static int fill(struct handle *handle)
{
    if (handle->delivered < handle->text.length)
        return 0;
    handle->delivered = 0;
    return handle_renew_text(handle, take_piece);
}

static void deliver(struct handle *handle, fuse_req_t request, size_t size, int filled)
{
    if (filled) {
        fuse_reply_err(request, -filled);
        return;
    }
    size_t left = handle->text.length - handle->delivered;
    size = left < size ? left : size;
    /* A reader that was killed meanwhile has not had these lines. */
    if (fuse_reply_buf(request, size ? handle->text.data + handle->delivered : NULL, size) == 0)
        handle->delivered += size;
}

static void wake(void *context)
{
    struct handle *handle = context;
    pthread_mutex_lock(&handle->lock);
    int filled = fill(handle);
    if (filled != -EAGAIN) {
        fuse_req_t request = handle_unpark(handle);
        if (request)
            deliver(handle, request, handle->waiting_size, filled);
        if (handle->poller)
            fuse_lowlevel_notify_poll(handle->poller);
    }
    pthread_mutex_unlock(&handle->lock);
}

int stream_file_open(struct handle *handle)
{
    const struct meaning *is = &handle->node->is;
    struct recorder *recorder = NULL;
    int result = event_hold_recorder(is->event, is->member, &recorder);
    if (result)
        return result;
    result = stream_open(recorder, wake, handle, &handle->stream);
    if (result)
        event_release_recorder(is->event);
    return result;
}

void stream_file_close(struct handle *handle)
{
    slow_work_ahead();
    stream_close(handle->stream);
    event_release_recorder(handle->node->is.event);
    fuse_pollhandle_destroy(handle->poller);
}

void stream_file_read(struct handle *handle, fuse_req_t request, size_t size, bool may_wait)
{
    handle_allow_interrupt(request);
    slow_lock(&handle->lock);
    int filled = fill(handle);
    if (filled != -EAGAIN || !may_wait)
        deliver(handle, request, size, filled);
    else if (handle_park(handle, request))
        handle->waiting_size = size;
    else
        fuse_reply_err(request, EINTR);
    pthread_mutex_unlock(&handle->lock);
}

bool stream_file_poll(struct handle *handle, struct fuse_pollhandle *poller)
{
    slow_lock(&handle->lock);
    if (poller) {
        fuse_pollhandle_destroy(handle->poller);
        handle->poller = poller;
    }
    bool ready = fill(handle) != -EAGAIN;
    pthread_mutex_unlock(&handle->lock);
    return ready;
}

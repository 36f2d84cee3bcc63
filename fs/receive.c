/*
 * Sleeping until the next request is quickest when the client shares our CPU. On another CPU, each
 * request of a burst has to wake an idle one twice, and looking out for the request saves one of
 * the two. So the daemon sleeps unless its wake-ups have been slow, and soon tries sleeping again.
 */
#include "receive.h"

#include "clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    QUICK_WAKE_NS = 8 * 1000,
    BURST_GAP_NS = 150 * 1000,
    SLOW_WAKES = 8,
    LINGER_NS = 40 * 1000,
    LINGER_REQUESTS = 1024,
    MISS_PENALTY = 64,
    LONG_REPLY_BYTES = 32 << 10
};

static int slow_wakes;
static int lingers_left;
static atomic_bool client_is_busy;

static int linger(struct fuse_session *session, struct fuse_buf *buffer, uint64_t until)
{
    int size = -EAGAIN;
    while (size == -EAGAIN && clock_now_ns() < until)
        size = fuse_session_receive_buf(session, buffer);
    lingers_left -= size == -EAGAIN ? MISS_PENALTY : 1;
    if (lingers_left <= 0)
        fcntl(fuse_session_fd(session), F_SETFL, 0);
    else if (size == -EAGAIN)
        poll(&(struct pollfd){.fd = fuse_session_fd(session), .events = POLLIN}, 1, -1);
    return size;
}

void receive_note_reply(size_t size)
{
    if (size > LONG_REPLY_BYTES)
        client_is_busy = true;
}

int receive_request(struct fuse_session *session, struct fuse_buf *buffer)
{
    uint64_t start = clock_now_ns();
    bool in_burst = !atomic_exchange(&client_is_busy, false);
    if (lingers_left > 0)
        return linger(session, buffer, in_burst ? start + LINGER_NS : start);
    int size = fuse_session_receive_buf(session, buffer);
    uint64_t waited = clock_now_ns() - start;
    if (!in_burst || waited > BURST_GAP_NS)
        slow_wakes = 0;
    else
        slow_wakes += waited > QUICK_WAKE_NS ? 2 : -(slow_wakes > 0);
    if (slow_wakes >= 2 * SLOW_WAKES && fcntl(fuse_session_fd(session), F_SETFL, O_NONBLOCK) == 0) {
        slow_wakes = 0;
        lingers_left = LINGER_REQUESTS;
    }
    return size;
}

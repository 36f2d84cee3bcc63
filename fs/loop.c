/*
 * One thread at a time is on duty: it takes requests and answers them itself, which is the fastest
 * way to serve quick ones. Before slow work it hands the duty to a spare thread, or a new one.
 */
#include "loop.h"

#include "clock.h"
#include "log.h"
#include "slow.h"
#include "turns.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    SPARE_THREADS = 4,
    /* About what it costs to sleep and be woken. */
    LINGER_NS = 20 * 1000,
    LINGER_MISSES = 3,
    LINGER_RETRY_REQUESTS = 64,
    SHUTDOWN_PATIENCE_SECONDS = 2
};

static struct fuse_session *session;
static atomic_bool stopping;
static int stop_signal = -1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t duty_offered = PTHREAD_COND_INITIALIZER;
static pthread_cond_t work_done = PTHREAD_COND_INITIALIZER;
static bool duty_vacant;
static unsigned spare_threads;
static unsigned slow_threads;
static _Thread_local bool on_duty;

/* Only for the thread on duty. */
static bool in_burst;
static unsigned linger_misses;

static void *run_thread(void *is_main);

static void hand_over(void)
{
    turns_begin();
    pthread_mutex_lock(&lock);
    /* With no thread to be had, the request is served all the same, and others wait. */
    bool spare = spare_threads > 0;
    if (spare || slow_start_thread("pmufs", run_thread, NULL) == 0) {
        on_duty = false;
        duty_vacant = true;
        slow_threads++;
    }
    pthread_mutex_unlock(&lock);
    if (spare)
        pthread_cond_signal(&duty_offered);
}

static _Noreturn void shut_down(int status)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += SHUTDOWN_PATIENCE_SECONDS;
    pthread_mutex_lock(&lock);
    while (slow_threads && !pthread_cond_clockwait(&work_done, &lock, CLOCK_MONOTONIC, &deadline))
        continue;
    pthread_mutex_unlock(&lock);
    fuse_session_unmount(session);
    log_info("unmounted");
    exit(status);
}

/*
 * In a burst of requests the next one is a few microseconds away, and looking for it is quicker
 * than sleeping. That fails where the client needs this very CPU, so misses turn it off for a
 * while.
 */
static int linger(struct fuse_buf *buffer, uint64_t start)
{
    if (linger_misses >= LINGER_MISSES) {
        linger_misses = (linger_misses + 1) % LINGER_RETRY_REQUESTS;
        return -EAGAIN;
    }
    int size = -EAGAIN;
    while (size == -EAGAIN && clock_now_ns() - start < LINGER_NS)
        size = fuse_session_receive_buf(session, buffer);
    linger_misses = size == -EAGAIN ? linger_misses + 1 : 0;
    return size;
}

static void receive(struct fuse_buf *buffer)
{
    uint64_t start = clock_now_ns();
    int size = in_burst ? linger(buffer, start) : -EAGAIN;
    while (!stopping && (size == -EAGAIN || size == -EINTR || size == -ENOMEM)) {
        struct pollfd sources[] = {{.fd = fuse_session_fd(session), .events = POLLIN},
                                   {.fd = stop_signal, .events = POLLIN}};
        poll(sources, ARRAY_LENGTH(sources), -1);
        size = fuse_session_receive_buf(session, buffer);
    }
    if (size <= 0)
        shut_down(size == 0 || stopping ? EXIT_SUCCESS : EXIT_FAILURE);
    in_burst = clock_now_ns() - start < 4 * (uint64_t)LINGER_NS;
}

static void serve_while_on_duty(struct fuse_buf *buffer)
{
    while (on_duty) {
        if (stopping)
            shut_down(EXIT_SUCCESS);
        receive(buffer);
        if (turns_defer(buffer))
            continue;
        slow_set_handover(hand_over);
        fuse_session_process_buf(session, buffer);
        slow_set_handover(NULL);
        turns_end(session);
    }
}

static void *run_thread(void *is_main)
{
    struct fuse_buf buffer = {0};
    pthread_mutex_lock(&lock);
    /* The main thread stays, or /proc would show the daemon as a zombie. */
    while (duty_vacant || is_main || spare_threads < SPARE_THREADS) {
        spare_threads++;
        while (!duty_vacant)
            pthread_cond_wait(&duty_offered, &lock);
        spare_threads--;
        duty_vacant = false;
        on_duty = true;
        pthread_mutex_unlock(&lock);
        serve_while_on_duty(&buffer);
        pthread_mutex_lock(&lock);
        slow_threads--;
        pthread_cond_signal(&work_done);
    }
    pthread_mutex_unlock(&lock);
    free(buffer.mem);
    return NULL;
}

static void request_stop(int signal)
{
    (void)signal;
    int saved = errno;
    stopping = true;
    eventfd_write(stop_signal, 1);
    errno = saved;
}

int loop_init(void)
{
    stop_signal = eventfd(0, EFD_CLOEXEC);
    if (stop_signal < 0)
        return -errno;
    const struct sigaction stop = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    return 0;
}

_Noreturn void loop_run(struct fuse_session *mounted)
{
    session = mounted;
    fcntl(fuse_session_fd(session), F_SETFL, O_NONBLOCK);
    duty_vacant = true;
    for (;;)
        run_thread(session);
}

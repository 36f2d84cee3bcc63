/*
 * One thread at a time is on duty: it takes requests and answers them itself, which is the fastest
 * way to serve them. Before slow work it vacates the duty. A spare thread wakes to take it only if
 * a request then arrives, so with one client there is never a switch of threads.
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
#include <sys/epoll.h>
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
static int standby = -1; /* the epoll on which spare threads wait */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_done = PTHREAD_COND_INITIALIZER;
static bool duty_vacant;
static unsigned spare_threads;
static unsigned slow_threads;
static _Thread_local bool on_duty;

/* Only for the thread on duty. */
static bool in_burst;
static unsigned linger_misses;

static void *run_thread(void *is_main);

static int arm_standby(int operation, bool armed)
{
    struct epoll_event interest = {.events = EPOLLONESHOT | (armed ? EPOLLIN : 0)};
    return epoll_ctl(standby, operation, fuse_session_fd(session), &interest) ||
           epoll_ctl(standby, operation, stop_signal, &interest);
}

static void vacate_duty(void)
{
    turns_begin();
    pthread_mutex_lock(&lock);
    if (!spare_threads && slow_start_thread("pmufs", run_thread, NULL) == 0)
        spare_threads++;
    /* With no thread to be had, the request is served all the same, and others wait. */
    if (spare_threads) {
        on_duty = false;
        duty_vacant = true;
        slow_threads++;
        arm_standby(EPOLL_CTL_MOD, true);
    }
    pthread_mutex_unlock(&lock);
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
        slow_set_handover(vacate_duty);
        fuse_session_process_buf(session, buffer);
        slow_set_handover(NULL);
        turns_end(session);
    }
}

/* With the lock. */
static void await_vacancy(void)
{
    while (!duty_vacant) {
        struct epoll_event ready;
        pthread_mutex_unlock(&lock);
        epoll_wait(standby, &ready, 1, -1);
        pthread_mutex_lock(&lock);
    }
    duty_vacant = false;
    on_duty = true;
    spare_threads--;
    arm_standby(EPOLL_CTL_MOD, false);
}

/* Starts as a spare. */
static void *run_thread(void *is_main)
{
    struct fuse_buf buffer = {0};
    pthread_mutex_lock(&lock);
    for (;;) {
        await_vacancy();
        pthread_mutex_unlock(&lock);
        serve_while_on_duty(&buffer);
        pthread_mutex_lock(&lock);
        slow_threads--;
        pthread_cond_signal(&work_done);
        /* The main thread stays, or /proc would show the daemon as a zombie. */
        if (!duty_vacant && !is_main && spare_threads >= SPARE_THREADS)
            break;
        spare_threads++;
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
    standby = stop_signal < 0 ? -1 : epoll_create1(EPOLL_CLOEXEC);
    if (standby < 0)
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
    if (arm_standby(EPOLL_CTL_ADD, false)) {
        log_error("cannot wait for requests: %s; raise fs.epoll.max_user_watches", strerror(errno));
        shut_down(EXIT_FAILURE);
    }
    duty_vacant = true;
    spare_threads = 1;
    for (;;)
        run_thread(session);
}

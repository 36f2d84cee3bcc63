/*
 * One thread at a time is on duty: it takes requests and answers them itself, which is the fastest
 * way to serve them. Before slow work it vacates the duty. A spare thread wakes to take it only if
 * a request then arrives, so with one client there is seldom a switch of threads.
 */
#include "loop.h"

#include "clock.h"
#include "receive.h"
#include "slow.h"
#include "turns.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    SPARE_THREADS = 4,
    SHUTDOWN_PATIENCE_NS = 2 * NS_PER_SECOND,
    SHUTDOWN_STEP_US = 200,
    NUDGE_SIGNAL = SIGURG /* ends a wait for requests, and means nothing else */
};

static struct fuse_session *session;
static sigset_t stop_signals;
static atomic_bool stopping;
static atomic_int failure;
static int standby = -1; /* the epoll on which spare threads wait */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t duty_thread; /* 0 while the duty is vacant */
static unsigned spare_threads;
static unsigned busy_threads;
static _Thread_local bool on_duty;

static void *run_thread(void *unused);

/* The device is taken out again afterwards: even with no interest in it, it would wake a spare. */
static int alert_spares(int operation)
{
    struct epoll_event interest = {.events = EPOLLIN | EPOLLONESHOT};
    return epoll_ctl(standby, operation, fuse_session_fd(session), &interest);
}

/* With the lock. */
static int provide_spare(void)
{
    int result = spare_threads ? 0 : slow_start_thread("pmufs", run_thread, NULL);
    spare_threads += !spare_threads && !result;
    return result;
}

static void vacate_duty(void)
{
    turns_begin();
    pthread_mutex_lock(&lock);
    /* With no thread to be had, the request is served all the same, and others wait. */
    if (provide_spare() == 0 && alert_spares(EPOLL_CTL_ADD) == 0) {
        on_duty = false;
        duty_thread = 0;
    }
    pthread_mutex_unlock(&lock);
}

static void serve_while_on_duty(struct fuse_buf *buffer)
{
    while (on_duty && !stopping) {
        int size = receive_request(session, buffer);
        if (size == -EINTR || size == -EAGAIN || size == -ENOMEM)
            continue;
        if (size <= 0) {
            /* The mount ended just as the kernel was handing over a request. */
            failure = size == -ECONNABORTED ? 0 : size;
            stopping = true;
            kill(getpid(), SIGTERM);
        } else if (!turns_defer(buffer)) {
            slow_set_handover(vacate_duty);
            fuse_session_process_buf(session, buffer);
            slow_set_handover(NULL);
            turns_end(session);
        }
    }
}

/* With the lock, as a spare. */
static void await_duty(pid_t self)
{
    while (duty_thread) {
        struct epoll_event ready;
        pthread_mutex_unlock(&lock);
        epoll_wait(standby, &ready, 1, -1);
        pthread_mutex_lock(&lock);
    }
    duty_thread = self;
    on_duty = true;
    spare_threads--;
    busy_threads++;
    if (!stopping)
        alert_spares(EPOLL_CTL_DEL);
}

static void *run_thread(void *unused)
{
    sigset_t nudge;
    sigemptyset(&nudge);
    sigaddset(&nudge, NUDGE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &nudge, NULL);
    pid_t self = gettid();
    struct fuse_buf buffer = {0};
    pthread_mutex_lock(&lock);
    for (;;) {
        await_duty(self);
        pthread_mutex_unlock(&lock);
        serve_while_on_duty(&buffer);
        pthread_mutex_lock(&lock);
        busy_threads--;
        if (stopping || (duty_thread && spare_threads >= SPARE_THREADS))
            break;
        spare_threads++;
    }
    pthread_mutex_unlock(&lock);
    free(buffer.mem);
    return unused;
}

static void on_nudge(int signal)
{
    (void)signal;
}

/* As nohup and a script's & ask. A blocked signal would be queued all the same. */
static void stop_on_unless_ignored(int signal)
{
    struct sigaction inherited;
    if (sigaction(signal, NULL, &inherited) || inherited.sa_handler != SIG_IGN)
        sigaddset(&stop_signals, signal);
}

int loop_init(void)
{
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    stop_on_unless_ignored(SIGINT);
    stop_on_unless_ignored(SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    sigaction(NUDGE_SIGNAL, &(struct sigaction){.sa_handler = on_nudge}, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    standby = epoll_create1(EPOLL_CLOEXEC);
    return standby < 0 ? -errno : 0;
}

/* Lets requests in progress finish, unless one is stuck. */
static void stop_threads(void)
{
    stopping = true;
    uint64_t deadline = clock_now_ns() + SHUTDOWN_PATIENCE_NS;
    for (bool busy = true; busy && clock_now_ns() < deadline;) {
        pthread_mutex_lock(&lock);
        busy = busy_threads > 0;
        if (busy && duty_thread)
            tgkill(getpid(), duty_thread, NUDGE_SIGNAL);
        pthread_mutex_unlock(&lock);
        if (busy)
            usleep(SHUTDOWN_STEP_US);
    }
}

int loop_run(struct fuse_session *mounted)
{
    session = mounted;
    pthread_mutex_lock(&lock);
    int result = provide_spare();
    pthread_mutex_unlock(&lock);
    if (result)
        return result;
    int signal = 0;
    sigwait(&stop_signals, &signal);
    stop_threads();
    return failure;
}

#include "helper.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOBODY = 65534,
    GROUP_LIMIT = 1024
};

struct order {
    void (*serve)(int socket);
    uid_t uid;
    gid_t gid;
    bool root;
    size_t group_count;
    gid_t groups[GROUP_LIMIT];
};

union descriptor_message {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

static int spawner = -1;

int helper_send(int socket, const void *message, size_t size, int fd)
{
    union descriptor_message control = {0};
    struct iovec body = {.iov_base = (void *)message, .iov_len = size};
    struct msghdr header = {.msg_iov = &body, .msg_iovlen = 1};
    if (fd >= 0) {
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        control.header.cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
        header.msg_control = &control;
        header.msg_controllen = sizeof control;
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

ssize_t helper_receive(int socket, void *message, size_t size, int *fd)
{
    union descriptor_message control = {0};
    struct iovec body = {.iov_base = message, .iov_len = size};
    struct msghdr header = {.msg_iov = &body, .msg_iovlen = 1};
    if (fd) {
        *fd = -1;
        /* Room for exactly one, so that a peer cannot make us hold a second. */
        header.msg_control = &control;
        header.msg_controllen = CMSG_LEN(sizeof *fd);
    }
    ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC));
    if (got < 0)
        return errno == ECONNRESET ? -EPIPE : -errno;
    if (fd && header.msg_controllen && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(fd, CMSG_DATA(&control.header), sizeof *fd);
    else if (fd && (header.msg_flags & MSG_CTRUNC))
        return -EMFILE;
    if (got == 0 && fd && *fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    return got ? got : -EPIPE;
}

static int take_rights(const struct order *order)
{
    if (order->root)
        return 0;
    if (geteuid() == 0 && (setgroups(order->group_count, order->groups) ||
                           setresgid(order->gid, order->gid, order->gid) ||
                           setresuid(order->uid, order->uid, order->uid)))
        return -errno;
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capset, &header, none) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        return -errno;
    return 0;
}

static _Noreturn void run_helper(const struct order *order, int socket)
{
    /* Sent while no user can stop this process yet, so that the daemon can always kill it. */
    int pidfd = pidfd_open(getpid(), 0);
    int result = pidfd < 0 ? -errno : 0;
    if (helper_send(socket, &result, sizeof result, pidfd) || result)
        _exit(1);
    close(pidfd);
    /* A change of ids clears both settings, so they come after it. */
    result = take_rights(order);
    if (!result && (prctl(PR_SET_DUMPABLE, 0) || prctl(PR_SET_PDEATHSIG, SIGKILL)))
        result = -errno;
    if (helper_send(socket, &result, sizeof result, -1) || result)
        _exit(1);
    order->serve(socket);
    _exit(0);
}

/* A user can stop a helper that has their ids, and with it a mkdir that others are waiting for. */
static void reap_helpers(int signal)
{
    (void)signal;
    int saved = errno;
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;)
        if (WIFSTOPPED(status))
            kill(child, SIGKILL);
    errno = saved;
}

static _Noreturn void run_spawner(int orders)
{
    /* Signals from a terminal are for the daemon; this process ends when the daemon does. */
    setsid();
    prctl(PR_SET_NAME, "pmufs-helper");
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_helpers}, NULL);
    dup2(orders, STDIN_FILENO);
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (dup2(null, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0)
        _exit(1);
    closefrom(STDERR_FILENO + 1);
    static struct order order;
    int socket = -1;
    for (ssize_t got = 0;
         (got = helper_receive(STDIN_FILENO, &order, sizeof order, &socket)) != -EPIPE;) {
        /* One order may be lost to a shortage; without this process all later ones would be. */
        if (got < 0)
            continue;
        pid_t child = fork();
        if (child == 0) {
            /* No helper may reach the socket that carries other users' orders. */
            if (dup2(STDOUT_FILENO, STDIN_FILENO) < 0)
                _exit(1);
            run_helper(&order, socket);
        }
        int result = -errno;
        if (child < 0)
            helper_send(socket, &result, sizeof result, -1);
        close(socket);
    }
    _exit(0);
}

int helpers_init(void)
{
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors))
        return -errno;
    descriptors.rlim_cur = descriptors.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &descriptors))
        return -errno;
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
        return -errno;
    pid_t child = fork();
    if (child == 0)
        run_spawner(pair[1]);
    int result = child < 0 ? -errno : 0;
    close(pair[1]);
    if (result)
        close(pair[0]);
    else
        spawner = pair[0];
    return result;
}

static int send_order(void (*serve)(int socket), const struct credentials *as, int socket)
{
    struct order order = {.serve = serve, .uid = NOBODY, .gid = NOBODY};
    if (as) {
        order.uid = as->uid;
        order.gid = as->gid;
        order.root = as->root;
        order.group_count = as->group_count < GROUP_LIMIT ? as->group_count : GROUP_LIMIT;
        for (size_t i = 0; i < order.group_count; i++)
            order.groups[i] = as->groups[i];
    }
    size_t size = offsetof(struct order, groups) + order.group_count * sizeof(gid_t);
    return helper_send(spawner, &order, size, socket);
}

static int await_helper(struct helper *helper)
{
    const struct timeval timeout = {.tv_sec = HELPER_TIMEOUT_SECONDS};
    if (setsockopt(helper->socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) ||
        setsockopt(helper->socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout))
        return -errno;
    int result = 0;
    ssize_t got = helper_receive(helper->socket, &result, sizeof result, &helper->pidfd);
    /* The second message tells whether it has taken its rights. */
    if (got > 0 && !result)
        got = helper_receive(helper->socket, &result, sizeof result, NULL);
    return got < 0 ? (int)got : result;
}

int helper_start(struct helper *helper, void (*serve)(int socket), const struct credentials *as)
{
    *helper = HELPER_NONE;
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
        return -errno;
    helper->socket = pair[0];
    int result = send_order(serve, as, pair[1]);
    close(pair[1]);
    if (!result)
        result = await_helper(helper);
    if (result)
        helper_end(helper);
    return result;
}

void helper_end(struct helper *helper)
{
    if (helper->pidfd >= 0) {
        pidfd_send_signal(helper->pidfd, SIGKILL, NULL, 0);
        close(helper->pidfd);
    }
    if (helper->socket >= 0)
        close(helper->socket);
    *helper = HELPER_NONE;
}

/* Preloaded, it counts the daemon's blocks, and fails one allocation or system call on request. */
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum {
    /* Only libfuse's buffers for /dev/fuse are read into at this size. */
    REQUEST_BUFFER_SIZE = 1 << 20
};

static struct faults *faults;
static bool in_helper;

static void become_helper(void)
{
    in_helper = true;
}

__attribute__((constructor)) static void start(void)
{
    faults = faults_map();
    pthread_atfork(NULL, NULL, become_helper);
}

static bool fails(const char *call)
{
    if (!faults || faults->countdown <= 0 || faults->countdown-- != 1)
        return false;
    memcpy(faults->failed_call, call, strlen(call) + 1);
    errno = ENOMEM;
    return true;
}

/* The next library's function, with arguments and result as the registers carry them. */
typedef long (*any_function)(long, long, long, long, long, long);

#define WRAP(name, failure, eligible, new_blocks)                                                  \
    long wrapped_##name(long, long, long, long, long, long) __asm__(#name);                        \
    long wrapped_##name(long a, long b, long c, long d, long e, long f)                            \
    {                                                                                              \
        static _Atomic any_function next;                                                          \
        if (!next)                                                                                 \
            next = (any_function)dlsym(RTLD_NEXT, #name);                                          \
        if ((eligible) && fails(#name))                                                            \
            return failure;                                                                        \
        long result = next(a, b, c, d, e, f);                                                      \
        if (faults && !in_helper)                                                                  \
            faults->blocks += (new_blocks);                                                        \
        return result;                                                                             \
    }
#define WRAP_CALL(name) WRAP(name, -1, true, 0)

WRAP(malloc, 0, true, result != 0)
WRAP(calloc, 0, true, result != 0)
WRAP(realloc, 0, true, !a && result)
WRAP(free, 0, false, -(a != 0))
WRAP(pthread_create, EAGAIN, true, 0)
WRAP(read, -1, c < REQUEST_BUFFER_SIZE, 0)
WRAP_CALL(access)
WRAP_CALL(epoll_ctl)
WRAP_CALL(faccessat)
WRAP_CALL(fcntl64)
WRAP_CALL(fork)
WRAP_CALL(fstat64)
WRAP_CALL(getdents64)
WRAP_CALL(inotify_add_watch)
WRAP_CALL(ioctl)
WRAP_CALL(mmap64)
WRAP_CALL(open64)
WRAP_CALL(openat64)
WRAP_CALL(pidfd_open)
WRAP_CALL(prctl)
WRAP_CALL(readlink)
WRAP_CALL(recvmsg)
WRAP_CALL(sendmsg)
WRAP_CALL(setgroups)
WRAP_CALL(setresgid)
WRAP_CALL(setresuid)
WRAP_CALL(setsockopt)
WRAP_CALL(socketpair)
WRAP_CALL(stat64)
WRAP_CALL(statx)
WRAP_CALL(syscall)

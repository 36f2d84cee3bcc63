/* Preloaded: CLOCK_BOOTTIME is a minute ahead once /tmp/slept exists, as after a suspend. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (!result && clock == CLOCK_BOOTTIME && access("/tmp/slept", F_OK) == 0)
        now->tv_sec += 60;
    return result;
}

/* Asks the kernel itself whether this user may count a target. Prints the mode, or the errno. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool opens(const char *kind, const char *which, bool user_only)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_PAGE_FAULTS,
                                   .exclude_kernel = user_only};
    int number = (int)strtol(which, NULL, 10);
    if (strcmp(kind, "task") == 0)
        return syscall(SYS_perf_event_open, &attr, number, -1, -1, 0) >= 0;
    if (strcmp(kind, "cpu") == 0)
        return syscall(SYS_perf_event_open, &attr, -1, number, -1, 0) >= 0;
    int cgroup = open(which, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return cgroup >= 0 &&
           syscall(SYS_perf_event_open, &attr, cgroup, 0, -1, PERF_FLAG_PID_CGROUP) >= 0;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: try-count task TID | cpu N | cgroup DIRECTORY");
    if (opens(argv[1], argv[2], false))
        puts("all");
    else
        puts(opens(argv[1], argv[2], true) ? "user" : strerrorname_np(errno));
    return 0;
}

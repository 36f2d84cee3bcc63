/*
 * Preloaded, this answers perf_event_open for raw events as Linux 3.16 on Ivy Bridge would: events
 * 0xd0 to 0xd3 get EINVAL, and others open. uops_retired:stall_cycles then counts page faults, and
 * the rest count nothing.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

enum {
    ARGUMENT_COUNT = 6,
    STALL_CYCLES = 0x18001c2
};

long syscall(long number, ...)
{
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    long words[ARGUMENT_COUNT];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    struct perf_event_attr attr;
    if (number == SYS_perf_event_open &&
        ((struct perf_event_attr *)words[0])->type == PERF_TYPE_RAW) {
        attr = *(struct perf_event_attr *)words[0];
        if ((attr.config & 0xfc) == 0xd0) {
            errno = EINVAL;
            return -1;
        }
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = attr.config == STALL_CYCLES ? PERF_COUNT_SW_PAGE_FAULTS : PERF_COUNT_SW_DUMMY;
        words[0] = (long)&attr;
    }
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* The real machine's log would speak of its own CPU. */
int klogctl(int type, const char *buffer, int length)
{
    (void)type, (void)buffer, (void)length;
    return 0;
}

#include "hotplug.h"

#include "clock.h"
#include "cpu_list.h"

#include <errno.h>
#include <limits.h>
#include <linux/netlink.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    /* Well above the error of reading two clocks in turn. */
    SHORTEST_SUSPEND_NS = 10 * 1000 * 1000
};

static const unsigned kernel_group = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t holders;
static int uevents = -1;
static int clock_jumps = -1;
static int64_t suspended_ns;
static atomic_uint epoch;
static atomic_uint all_went_offline;
static atomic_uint went_offline[CPU_NUMBER_LIMIT];

/* Never more than the truth, however long this thread waits between the two clocks. */
static int64_t time_suspended(void)
{
    struct timespec boot;
    clock_gettime(CLOCK_BOOTTIME, &boot);
    return (int64_t)boot.tv_sec * NS_PER_SECOND + boot.tv_nsec - (int64_t)clock_now_ns();
}

static int add_source(int sources, int fd)
{
    struct epoll_event interest = {.events = EPOLLIN};
    return fd < 0 || epoll_ctl(sources, EPOLL_CTL_ADD, fd, &interest) ? -errno : 0;
}

int hotplug_init(void)
{
    int sources = epoll_create1(EPOLL_CLOEXEC);
    if (sources < 0)
        return -errno;
    /* Suspend takes CPUs offline unannounced, but the kernel reports the resume as a jump. */
    clock_jumps = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
    if (!add_source(sources, clock_jumps))
        timerfd_settime(clock_jumps, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                        &(struct itimerspec){.it_value.tv_sec = LONG_MAX}, NULL);
    suspended_ns = time_suspended();

    const struct sockaddr_nl address = {.nl_family = AF_NETLINK};
    uevents = socket(AF_NETLINK, SOCK_RAW | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT);
    if (uevents >= 0 && !bind(uevents, (const struct sockaddr *)&address, sizeof address))
        add_source(sources, uevents);
    return sources;
}

void hotplug_hold(void)
{
    pthread_mutex_lock(&lock);
    if (holders++ == 0) {
        setsockopt(uevents, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, &kernel_group,
                   sizeof kernel_group);
        /* A CPU may have come online since the holder looked. */
        epoch++;
    }
    pthread_mutex_unlock(&lock);
}

void hotplug_release(void)
{
    pthread_mutex_lock(&lock);
    if (--holders == 0)
        setsockopt(uevents, SOL_NETLINK, NETLINK_DROP_MEMBERSHIP, &kernel_group,
                   sizeof kernel_group);
    pthread_mutex_unlock(&lock);
}

/* The CPU of a message such as "online@/devices/system/cpu/cpu3", or -1. */
static long announced_cpu(const char *message, const char *start)
{
    if (strncmp(message, start, strlen(start)) != 0)
        return -1;
    char *end = NULL;
    long cpu = strtol(message + strlen(start), &end, 10);
    return !*end && cpu < CPU_NUMBER_LIMIT ? cpu : -1;
}

static void note_outage(atomic_uint *when)
{
    /* First, so that whoever sees the new epoch sees the outage too. */
    *when = epoch + 1;
    epoch++;
}

static void read_clock_jump(void)
{
    uint64_t expirations = 0;
    if (read(clock_jumps, &expirations, sizeof expirations) >= 0 || errno != ECANCELED)
        return;
    int64_t now = time_suspended();
    if (now - suspended_ns >= SHORTEST_SUSPEND_NS) {
        suspended_ns = now;
        note_outage(&all_went_offline);
    }
}

static void read_uevents(void)
{
    for (;;) {
        char message[128] = {0};
        ssize_t size = recv(uevents, message, sizeof message - 1, 0);
        if (size < 0 && errno != ENOBUFS)
            return;
        long offline = announced_cpu(message, "offline@/devices/system/cpu/cpu");
        /* The announcements that were lost can have been of any CPU. */
        if (size < 0)
            note_outage(&all_went_offline);
        else if (offline >= 0)
            note_outage(&went_offline[offline]);
        else if (announced_cpu(message, "online@/devices/system/cpu/cpu") >= 0)
            epoch++;
    }
}

bool hotplug_read(void)
{
    pthread_mutex_lock(&lock);
    unsigned before = epoch;
    read_clock_jump();
    read_uevents();
    bool changed = epoch != before;
    pthread_mutex_unlock(&lock);
    return changed;
}

unsigned hotplug_epoch(void)
{
    return epoch;
}

bool hotplug_went_offline_since(int cpu, unsigned since)
{
    return went_offline[cpu] > since || all_went_offline > since;
}

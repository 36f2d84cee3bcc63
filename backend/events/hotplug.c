#include "hotplug.h"

#include "cpu_list.h"

#include <errno.h>
#include <linux/netlink.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>

static const unsigned kernel_group = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t holders;
static int uevents = -1;
static atomic_uint epoch;
static atomic_uint went_offline[CPU_NUMBER_LIMIT];

int hotplug_init(void)
{
    const struct sockaddr_nl address = {.nl_family = AF_NETLINK};
    uevents = socket(AF_NETLINK, SOCK_RAW | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT);
    if (uevents < 0 || bind(uevents, (const struct sockaddr *)&address, sizeof address))
        return -errno;
    return uevents;
}

void hotplug_hold(void)
{
    pthread_mutex_lock(&lock);
    if (holders++ == 0)
        setsockopt(uevents, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, &kernel_group,
                   sizeof kernel_group);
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

bool hotplug_read(void)
{
    unsigned before = epoch;
    for (;;) {
        char message[128] = {0};
        ssize_t size = recv(uevents, message, sizeof message - 1, 0);
        if (size < 0 && errno != ENOBUFS)
            return epoch != before;
        long offline = announced_cpu(message, "offline@/devices/system/cpu/cpu");
        if (offline >= 0)
            went_offline[offline] = epoch + 1;
        if (size < 0 || offline >= 0 ||
            announced_cpu(message, "online@/devices/system/cpu/cpu") >= 0)
            epoch++;
    }
}

unsigned hotplug_epoch(void)
{
    return epoch;
}

bool hotplug_went_offline_since(int cpu, unsigned since)
{
    return went_offline[cpu] > since;
}

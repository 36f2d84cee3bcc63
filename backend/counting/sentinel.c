#include "sentinel.h"

#include "hash.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* A task that exits wakes every descriptor on the ring, at its own cost, so few share one. */
enum {
    SENTINELS_PER_RING = 64
};

struct shared_ring {
    int fd;
    void *page;
    unsigned users;
    struct shared_ring *prev;
    struct shared_ring *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct shared_ring *rings_with_room;
static atomic_size_t sentinel_count;

static void ring_free(struct shared_ring *ring)
{
    if (ring->page != MAP_FAILED)
        munmap(ring->page, (size_t)getpagesize());
    if (ring->fd >= 0)
        close(ring->fd);
    free(ring);
}

static int ring_add(enum step *step)
{
    struct shared_ring *ring = calloc(1, sizeof *ring);
    if (!ring)
        return -ENOMEM;
    struct perf_event_attr attr = dummy_attr();
    attr.disabled = 1;
    ring->page = MAP_FAILED;
    ring->fd = perf_open(&attr, (struct placement){getpid(), 0, -1, -1});
    int result = ring->fd < 0 ? ring->fd : 0;
    if (!result) {
        ring->page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, ring->fd, 0);
        if (ring->page == MAP_FAILED) {
            result = -errno;
            *step = STEP_MAP;
        }
    }
    if (result)
        ring_free(ring);
    else
        DL_APPEND(rings_with_room, ring);
    return result;
}

static int ring_take(struct shared_ring **out, enum step *step)
{
    pthread_mutex_lock(&lock);
    int result = rings_with_room ? 0 : ring_add(step);
    if (!result) {
        struct shared_ring *ring = *out = rings_with_room;
        sentinel_count++;
        if (++ring->users == SENTINELS_PER_RING)
            DL_DELETE(rings_with_room, ring);
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static void ring_leave(struct shared_ring *ring)
{
    pthread_mutex_lock(&lock);
    sentinel_count--;
    if (ring->users-- == SENTINELS_PER_RING)
        DL_APPEND(rings_with_room, ring);
    bool unused = ring->users == 0;
    if (unused)
        DL_DELETE(rings_with_room, ring);
    pthread_mutex_unlock(&lock);
    if (unused)
        ring_free(ring);
}

int sentinel_open(struct sentinel *sentinel, struct opener *opener,
                  const struct perf_event_attr *like, pid_t tid, enum step *step)
{
    struct perf_event_attr attr = dummy_attr();
    attr.disabled = 1;
    attr.inherit = like->inherit;
    attr.inherit_thread = like->inherit_thread;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
    *step = STEP_OPEN;
    int fd = opener_open(opener, &attr, (struct placement){tid, 0, -1, -1});
    if (fd < 0)
        return fd;
    sentinel->fd = fd;
    int result = ring_take(&sentinel->ring, step);
    if (!result && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, sentinel->ring->fd)) {
        result = -errno;
        *step = STEP_ATTACH;
    }
    return result;
}

void sentinel_close(struct sentinel *sentinel)
{
    if (sentinel->fd >= 0)
        close(sentinel->fd);
    if (sentinel->ring)
        ring_leave(sentinel->ring);
    *sentinel = SENTINEL_NONE;
}

bool sentinels_exist(void)
{
    return sentinel_count > 0;
}

bool sentinel_has_ended(const struct sentinel *sentinel)
{
    struct pollfd watched = {.fd = sentinel->fd};
    return poll(&watched, 1, 0) > 0;
}

void sentinel_switch_clock(const struct sentinel *sentinel, bool on)
{
    ioctl(sentinel->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

uint64_t sentinel_clock_ns(const struct sentinel *sentinel)
{
    struct {
        uint64_t count;
        uint64_t enabled_ns;
    } values;
    return read(sentinel->fd, &values, sizeof values) == sizeof values ? values.enabled_ns : 0;
}

#include "sentinel.h"

#include "array.h"
#include "hash.h"
#include "slow.h"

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

static int sentinel_open(struct sentinel *sentinel, struct opener *opener,
                         const struct perf_event_attr *like, pid_t tid, enum step *step)
{
    struct perf_event_attr attr = dummy_attr();
    attr.disabled = 1;
    attr.config = attr_companion(like);
    attr.inherit = like->inherit;
    attr.inherit_thread = like->inherit_thread;
    *step = STEP_OPEN;
    *sentinel = (struct sentinel){.faults = -1};
    sentinel->fd = opener_open(opener, &attr, (struct placement){tid, 0, -1, -1});
    if (sentinel->fd >= 0 && like->enable_on_exec) {
        attr.config = PERF_COUNT_SW_PAGE_FAULTS;
        attr.enable_on_exec = 1;
        sentinel->faults = opener_open(opener, &attr, (struct placement){tid, -1, -1, -1});
        if (sentinel->faults < 0)
            return sentinel->faults;
    }
    int result = sentinel->fd < 0 ? sentinel->fd : ring_take(&sentinel->ring, step);
    if (!result && ioctl(sentinel->fd, PERF_EVENT_IOC_SET_OUTPUT, sentinel->ring->fd)) {
        result = -errno;
        *step = STEP_ATTACH;
    }
    return result;
}

static size_t descriptors_each(const struct sentinels *sentinels)
{
    return sentinels->onexec ? 2 : 1;
}

static void sentinel_close(const struct sentinel *sentinel, const struct sentinels *sentinels)
{
    if (sentinel->faults >= 0)
        close(sentinel->faults);
    if (sentinel->fd >= 0)
        close(sentinel->fd);
    if (sentinel->ring)
        ring_leave(sentinel->ring);
    account_refund(sentinels->account, RESOURCE_DESCRIPTORS, descriptors_each(sentinels));
}

int sentinels_add(struct sentinels *sentinels, struct opener *opener,
                  const struct perf_event_attr *like, pid_t tid, enum step *step)
{
    *step = STEP_OTHER;
    if (!ARRAY_RESERVE(sentinels->each, sentinels->capacity, sentinels->count + 1))
        return -ENOMEM;
    *step = STEP_QUOTA;
    int result =
        account_charge(sentinels->account, RESOURCE_DESCRIPTORS, descriptors_each(sentinels));
    if (result)
        return result;
    struct sentinel *sentinel = &sentinels->each[sentinels->count];
    result = sentinel_open(sentinel, opener, like, tid, step);
    if (result)
        sentinel_close(sentinel, sentinels);
    else
        sentinels->count++;
    return result;
}

void sentinels_clear(struct sentinels *sentinels)
{
    if (sentinels->count > QUICK_DESCRIPTORS)
        slow_work_ahead();
    for (size_t i = 0; i < sentinels->count; i++)
        sentinel_close(&sentinels->each[i], sentinels);
    free(sentinels->each);
    *sentinels = (struct sentinels){.account = sentinels->account, .onexec = sentinels->onexec};
}

bool sentinels_saw_command(const struct sentinels *sentinels)
{
    for (size_t i = 0; i < sentinels->count; i++) {
        uint64_t faults = 0;
        if (read(sentinels->each[i].faults, &faults, sizeof faults) < 0 || faults)
            return true;
    }
    return false;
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

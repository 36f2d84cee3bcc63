#include "rings.h"

#include "../symbols/times.h"
#include "array.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_RING = 16 << 10,
    LARGEST_TRACKING_RECORD = PATH_MAX + 256
};

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

struct ring *rings_find(const struct rings *rings, enum ring_role role, int cpu)
{
    for (size_t i = 0; i < rings->count; i++)
        if (rings->all[i].role == role && rings->all[i].cpu == cpu)
            return &rings->all[i];
    return NULL;
}

static int map_ring(struct ring *ring, struct budget *budget, size_t size)
{
    size_t whole = page_size() + size;
    int result = budget_charge(budget, whole);
    if (result)
        return result;
    char *memory = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
    if (memory == MAP_FAILED) {
        result = -errno;
        budget_refund(budget, whole);
        return result;
    }
    ring->control = (struct perf_event_mmap_page *)memory;
    ring->data = memory + page_size();
    ring->size = size;
    return 0;
}

static bool make_room(struct rings *rings)
{
    return ARRAY_RESERVE(rings->all, rings->capacity, rings->count + 1) &&
           ARRAY_RESERVE(rings->heap, rings->heap_capacity, rings->count + 1);
}

int rings_add(struct rings *rings, enum ring_role role, int cpu, int fd, size_t size)
{
    if (!make_room(rings))
        return -ENOMEM;
    struct ring ring = {.role = role, .cpu = cpu, .fd = fd, .reset_at = UINT64_MAX};
    size_t smallest = page_size() > SMALLEST_RING ? page_size() : SMALLEST_RING;
    if (size < smallest)
        size = smallest;
    int result = map_ring(&ring, &rings->budget, size);
    /* EPERM is the limit on locked memory. */
    while ((result == -EPERM || result == -ENOMEM || result == -EDQUOT) && size > smallest) {
        size /= 2;
        result = map_ring(&ring, &rings->budget, size);
    }
    if (!result)
        rings->all[rings->count++] = ring;
    return result;
}

void rings_remove(struct rings *rings, struct ring *ring)
{
    munmap(ring->control, page_size() + ring->size);
    budget_refund(&rings->budget, page_size() + ring->size);
    *ring = rings->all[--rings->count];
}

void rings_free(struct rings *rings)
{
    while (rings->count)
        rings_remove(rings, rings->all);
    free(rings->all);
    free(rings->heap);
}

static uint64_t load_head(const struct ring *ring)
{
    return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

/* Records are multiples of 8 bytes long, so no header or word is split by the ring's end. */
static const void *at_position(const struct ring *ring, uint64_t position)
{
    return ring->data + (position & (ring->size - 1));
}

/* Notes the time of the next record. Returns false if there is none. */
static bool peek(struct ring *ring)
{
    if (ring->tail == ring->head)
        return false;
    const struct perf_event_header *record = at_position(ring, ring->tail);
    size_t word = sizeof(uint64_t);
    size_t least = record->type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_OFFSET + word : 2 * word;
    if (record->size < least || record->size % word || record->size > ring->head - ring->tail ||
        record->size > ring->size) {
        ring->tail = ring->head;
        return false;
    }
    size_t offset = record->type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_OFFSET : record->size - word;
    ring->time_ns = *(const uint64_t *)at_position(ring, ring->tail + offset);
    return true;
}

static void deliver(struct ring *ring, const struct ring_reader *reader, uint64_t *joined)
{
    const struct perf_event_header *record = at_position(ring, ring->tail);
    size_t size = record->size;
    size_t before_end = (size_t)(ring->data + ring->size - (const char *)record);
    if (size > before_end) {
        memcpy(joined, record, before_end);
        memcpy((char *)joined + before_end, ring->data, size - before_end);
        record = (const struct perf_event_header *)joined;
    }
    reader->record(reader->context, ring, record);
    ring->tail += size;
    if (ring->tail == ring->gap)
        reader->gap(reader->context);
}

static void sift_down(struct ring **heap, size_t count, size_t at)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && heap[child + 1]->time_ns < heap[child]->time_ns)
            child++;
        if (heap[at]->time_ns <= heap[child]->time_ns)
            return;
        struct ring *later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

/* A LOST record would come only with the next one that fits, long after the samples it affects. */
static void check_room(struct rings *rings, struct ring *ring, uint64_t head, uint64_t tail)
{
    uint64_t room = ring->size - (head - tail);
    if (ring->role == RING_SAMPLES)
        rings->were_full |= room < ring->size / 4 && room < UINT16_MAX;
    else if (room < LARGEST_TRACKING_RECORD)
        ring->gap = head;
}

static void release(struct rings *rings, struct ring *ring, const struct ring_reader *reader)
{
    uint64_t before = ring->control->data_tail;
    if (before == ring->tail)
        return;
    __atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_SEQ_CST);
    uint64_t known = ring->gap;
    check_room(rings, ring, load_head(ring), before);
    /* Only one gap is remembered, so an earlier one that is still ahead takes effect now. */
    if (ring->gap != known && known > ring->tail)
        reader->gap(reader->context);
}

bool rings_drain(struct rings *rings, const struct ring_reader *reader)
{
    /*
     * The heads are read twice. Whatever led to a record of the first reading, such as the mmap of
     * its code on another CPU, is complete by the second, and is merged in ahead of it.
     */
    for (size_t i = 0; i < rings->count; i++)
        rings->all[i].due = load_head(&rings->all[i]);
    struct ring **heap = rings->heap;
    size_t count = 0;
    size_t owing = 0;
    for (size_t i = 0; i < rings->count; i++) {
        struct ring *ring = &rings->all[i];
        ring->head = load_head(ring);
        if (ring->gap <= ring->tail)
            check_room(rings, ring, ring->head, ring->tail);
        if (peek(ring)) {
            heap[count++] = ring;
            owing += ring->tail < ring->due;
        }
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);

    uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
    while (owing) {
        struct ring *ring = heap[0];
        bool owed = ring->tail < ring->due;
        deliver(ring, reader, joined);
        if (!peek(ring))
            heap[0] = heap[--count];
        owing -= owed && ring->tail >= ring->due;
        sift_down(heap, count, 0);
        if (reader->deadline_ns && ring->role == RING_TRACKING &&
            clock_now_ns() > reader->deadline_ns)
            break;
    }
    for (size_t i = 0; i < rings->count; i++)
        release(rings, &rings->all[i], reader);
    return owing == 0;
}

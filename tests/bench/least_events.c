#include "least_events.h"

#include "crowd.h"
#include "files.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    RING_BYTES = 256 << 10,
    SHORTEST_MAPPING_RECORD = 88
};

static struct bare_event {
    int fd;
    void *ring;
    bool is_clock;
} * events;
static size_t event_count;

static size_t mapped_bytes(void)
{
    return RING_BYTES + (size_t)getpagesize();
}

static int keep(int fd, bool with_ring, bool is_clock)
{
    if (!events)
        events = allocate(2 * (size_t)sysconf(_SC_NPROCESSORS_ONLN) + OS_EVENT_COUNT + 2,
                          sizeof *events);
    void *ring =
        with_ring ? mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : NULL;
    must(ring == MAP_FAILED ? -1 : 0, "mmap");
    events[event_count++] = (struct bare_event){fd, ring, is_clock};
    return fd;
}

static int open_software(struct perf_event_attr attr, pid_t process, int cpu)
{
    attr.size = sizeof attr;
    attr.type = PERF_TYPE_SOFTWARE;
    attr.inherit = process != 0;
    return (int)must(syscall(SYS_perf_event_open, &attr, process, cpu, -1, PERF_FLAG_FD_CLOEXEC),
                     "perf_event_open");
}

static void add_sentinel(pid_t process, unsigned clock)
{
    const struct perf_event_attr attr = {.config = clock, .disabled = 1};
    int ring = keep(open_software(attr, 0, 0), true, false);
    int sentinel = keep(open_software(attr, process, 0), false, false);
    must(ioctl(sentinel, PERF_EVENT_IOC_SET_OUTPUT, ring), "SET_OUTPUT");
}

void least_count(pid_t process)
{
    for (int event = 0; event < OS_EVENT_COUNT; event++)
        keep(bare_open(process, event, false, -1), false, event == 0);
    add_sentinel(process, PERF_COUNT_SW_TASK_CLOCK);
}

void least_sample(pid_t process, unsigned frequency)
{
    const struct perf_event_attr clock = {.config = PERF_COUNT_SW_CPU_CLOCK,
                                          .sample_type = PERF_SAMPLE_TIME,
                                          .sample_id_all = 1,
                                          .use_clockid = 1,
                                          .clockid = CLOCK_MONOTONIC};
    struct perf_event_attr sampler = clock;
    sampler.freq = 1;
    sampler.sample_freq = frequency;
    sampler.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD;
    struct perf_event_attr tracker = clock;
    tracker.mmap = tracker.mmap2 = tracker.comm = tracker.watermark = 1;
    tracker.wakeup_watermark = SHORTEST_MAPPING_RECORD - 1;
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
        keep(open_software(tracker, process, cpu), true, false);
        keep(open_software(sampler, process, cpu), true, true);
    }
    add_sentinel(process, PERF_COUNT_SW_CPU_CLOCK);
}

double least_finish(void)
{
    double counted = 0;
    while (event_count) {
        const struct bare_event *event = &events[--event_count];
        if (event->is_clock)
            counted += bare_read(event->fd);
        if (event->ring)
            munmap(event->ring, mapped_bytes());
        close(event->fd);
    }
    return counted;
}

#include "part.h"

#include "slow.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    READ_WORDS = 3 + 2 * GROUP_MEMBER_LIMIT,
    QUICK_TRIES = 20,
    CHECK_TRIES = 40,
    TRIES = 20000,
    RETRY_PAUSE_US = 50
};

struct part *part_new(int id, size_t cell_count, size_t member_count)
{
    struct part *part = calloc(1, part_size(cell_count, member_count));
    if (!part)
        return NULL;
    part->id = id;
    part->pin = -1;
    part->member_count = member_count;
    part->cell_count = cell_count;
    part->cells = (struct cell *)(part->estimates + member_count);
    struct gauge *gauges = (struct gauge *)(part->cells + cell_count);
    for (size_t i = 0; i < cell_count; i++)
        part->cells[i].gauges = gauges + i * member_count;
    for (size_t i = 0; i < cell_count * member_count; i++)
        gauges[i].fd = -1;
    return part;
}

/* A group cannot be read while a task that inherited it is half-way through its exit. */
static ssize_t read_words(int fd, uint64_t words[READ_WORDS], int tries)
{
    for (int try = 1;; try++) {
        ssize_t size = read(fd, words, READ_WORDS * sizeof *words);
        if (size >= 0 || errno != ECHILD || try == tries)
            return size < 0 ? -errno : size;
        if (try >= QUICK_TRIES) {
            slow_work_ahead();
            usleep(RETRY_PAUSE_US);
        }
    }
}

int cell_check(const struct cell *cell)
{
    uint64_t words[READ_WORDS];
    ssize_t size = read_words(cell->gauges[0].fd, words, CHECK_TRIES);
    return size < 0 ? (int)size : 0;
}

static int read_cell(struct part *part, struct cell *cell, uint64_t read_format)
{
    bool has_lost = read_format & PERF_FORMAT_LOST;
    /* One read gives all, unless the kernel broke the group up when its CPU went offline. */
    for (size_t member = 0; member < part->member_count;) {
        uint64_t words[READ_WORDS];
        ssize_t size = read_words(cell->gauges[member].fd, words, TRIES);
        if (size <= 0) {
            part->evicted |= size == 0;
            return (int)size;
        }
        if (!(read_format & PERF_FORMAT_GROUP)) {
            cell->gauges[0].raw =
                (struct reading){words[0], words[1], words[2], has_lost ? words[3] : 0};
            return 0;
        }
        const uint64_t *value = words + 3;
        for (uint64_t i = 0; i < words[0] && member < part->member_count; i++) {
            cell->gauges[member++].raw =
                (struct reading){value[0], words[1], words[2], has_lost ? value[1] : 0};
            value += has_lost ? 2 : 1;
        }
    }
    return 0;
}

/*
 * Every cell of a thread reports the thread's whole enabled time, and the last one is believed. It
 * is opened and enabled last, and read and disabled first, so the others cover all of its time.
 */
int part_read(struct part *part, uint64_t read_format)
{
    int result = 0;
    part->evicted &= !part->open;
    for (size_t i = part->cell_count; part->open && !result && i-- > 0;)
        result = read_cell(part, &part->cells[i], read_format);
    return result;
}

bool part_may_have_run(struct part *part, uint64_t read_format)
{
    /* The first cell is the oldest. */
    return part_read(part, read_format) || part->evicted || part->cells[0].gauges[0].raw.enabled_ns;
}

int part_switch(struct part *part, bool on)
{
    for (size_t i = 0; part->open && i < part->cell_count; i++) {
        const struct cell *cell = &part->cells[on ? i : part->cell_count - 1 - i];
        if (ioctl(cell->gauges[0].fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
            return -errno;
    }
    return 0;
}

int part_skip(struct part *part, uint64_t read_format)
{
    struct gauge *gauges = part->cells[0].gauges;
    size_t count = part->cell_count * part->member_count;
    for (size_t i = 0; i < count; i++)
        gauges[i].offset = reading_plus(gauges[i].offset, gauges[i].raw);
    int result = part_read(part, read_format);
    for (size_t i = 0; i < count; i++)
        gauges[i].offset = reading_minus(gauges[i].offset, gauges[i].raw);
    return result;
}

void part_zero(struct part *part)
{
    struct gauge *gauges = part->cells[0].gauges;
    for (size_t i = 0; i < part->cell_count * part->member_count; i++)
        gauges[i].offset = reading_minus((struct reading){0}, gauges[i].raw);
    memset(part->estimates, 0, part->member_count * sizeof *part->estimates);
}

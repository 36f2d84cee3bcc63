/*
 * Reading a part from the kernel. Inline, since a system call leaves the CPU unable to predict
 * returns, and a sweep would pay for each level of calls a thousand times.
 */
#pragma once

#include "part.h"
#include "slow.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READ_WORDS = 3 + 2 * GROUP_MEMBER_LIMIT,
    QUICK_READ_TRIES = 20,
    READ_TRIES = 20000,
    READ_PAUSE_US = 50
};

/* A group cannot be read while a task that inherited it is half-way through its exit. */
static inline ssize_t read_words(int fd, uint64_t words[READ_WORDS], int tries)
{
    for (int try = 1;; try++) {
        /* Not read(), which pays twice for being a point at which a thread can be cancelled. */
        ssize_t size = syscall(SYS_read, fd, words, READ_WORDS * sizeof *words);
        if (size >= 0 || errno != ECHILD || try == tries)
            return size < 0 ? -errno : size;
        if (try >= QUICK_READ_TRIES) {
            slow_work_ahead();
            usleep(READ_PAUSE_US);
        }
    }
}

static inline int read_cell(struct part *part, struct cell *cell, uint64_t read_format)
{
    bool has_lost = read_format & PERF_FORMAT_LOST;
    /* One read gives all, unless the kernel broke the group up when its CPU went offline. */
    for (size_t member = 0; member < part->member_count;) {
        uint64_t words[READ_WORDS];
        ssize_t size = read_words(cell->gauges[member].fd, words, READ_TRIES);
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
 * Takes new raw values. Returns 0 or -errno.
 *
 * Every cell of a thread reports the thread's whole enabled time, and the last one is believed. It
 * is opened and enabled last, and read and disabled first, so the others cover all of its time.
 */
static inline int part_read(struct part *part, uint64_t read_format)
{
    int result = 0;
    part->evicted &= !part->open;
    for (size_t i = part->cell_count; part->open && !result && i-- > 0;)
        result = read_cell(part, &part->cells[i], read_format);
    return result;
}

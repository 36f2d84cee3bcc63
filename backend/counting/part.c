#include "part.h"

#include "part_read.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum {
    CHECK_TRIES = 40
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

int cell_check(const struct cell *cell)
{
    uint64_t words[READ_WORDS];
    ssize_t size = read_words(cell->gauges[0].fd, words, CHECK_TRIES);
    return size < 0 ? (int)size : 0;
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

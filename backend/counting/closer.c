#include "closer.h"

#include "slow.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    WAIT_STEP_US = 500,
    WAIT_STEPS = 2000
};

/* A pipe of descriptor numbers: a queue that needs no allocation. */
static int queue[2];
static atomic_uint unfinished;

static void *close_queued(void *unused)
{
    int fd = -1;
    while (read(queue[0], &fd, sizeof fd) == sizeof fd) {
        close(fd);
        closer_end();
    }
    return unused;
}

int closer_init(void)
{
    return pipe2(queue, O_CLOEXEC) ? -errno : slow_start_thread("pmufs-close", close_queued, NULL);
}

void closer_close_later(int fd)
{
    slow_work_ahead();
    closer_begin();
    if (write(queue[1], &fd, sizeof fd) != sizeof fd) {
        close(fd);
        closer_end();
    }
}

void closer_begin(void)
{
    unfinished++;
}

void closer_end(void)
{
    unfinished--;
}

bool closer_is_busy(void)
{
    return unfinished != 0;
}

void closer_wait(void)
{
    slow_work_ahead();
    for (int step = 0; step < WAIT_STEPS && closer_is_busy(); step++)
        usleep(WAIT_STEP_US);
}

/* What libfaults.so shares with the case that drives it, in the file that $FAULTS names. */
#pragma once

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct faults {
    atomic_long blocks;    /* that the daemon has allocated and not freed; first, for od */
    atomic_long countdown; /* the call that takes it from 1 to 0 fails */
    char failed_call[32];
};

static inline struct faults *faults_map(void)
{
    const char *path = getenv("FAULTS");
    int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (fd < 0 || ftruncate(fd, sizeof(struct faults)))
        abort();
    struct faults *faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (faults == MAP_FAILED)
        abort();
    close(fd);
    return faults;
}

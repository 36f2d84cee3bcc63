#include "target_files.h"

#include "times.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SHORT_PATH_SIZE = 64,
    HANDLE_ONLY = O_PATH | O_CLOEXEC /* so that no device or FIFO is ever really opened */
};

static int or_errno(long fd)
{
    return fd < 0 ? -errno : (int)fd;
}

static int find_below(int root, const char *path, int flags)
{
    struct open_how how = {.flags = (unsigned)(HANDLE_ONLY | flags), .resolve = RESOLVE_IN_ROOT};
    return or_errno(syscall(SYS_openat2, root, path, &how, sizeof how));
}

/* Trades a handle for a readable descriptor. An empty file is most likely not a file on a disk. */
static int open_regular(int handle, struct stat *status)
{
    if (handle < 0)
        return handle;
    int file = -ENOENT;
    if (fstat(handle, status) == 0 && S_ISREG(status->st_mode) && status->st_size > 0) {
        char path[SHORT_PATH_SIZE];
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
        file = or_errno(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    }
    close(handle);
    return file;
}

static int keep_if(bool wanted, int file)
{
    if (wanted)
        return file;
    close(file);
    return -ESTALE;
}

static int find_in_task(pid_t pid, const char *name)
{
    int task = pid > 0 ? proc_open_live_task(pid) : -ESRCH;
    if (task < 0)
        return task;
    int handle = or_errno(openat(task, name, HANDLE_ONLY));
    close(task);
    return handle;
}

int target_open_root(const struct origin *origin)
{
    int root = find_in_task(origin->pid, "root");
    if (root < 0)
        root = find_in_task(origin->parent, "root");
    if (root < 0)
        root = or_errno(open("/", HANDLE_ONLY));
    if (root < 0 || origin->kind != OBJECT_JIT)
        return root;
    int tmp = find_below(root, "/tmp", O_DIRECTORY);
    close(root);
    return tmp;
}

static bool has_id(int file, const struct stat *status, const struct file_id *id)
{
    /* For these two, stat gives another device than a mapping does, and overlayfs tags inodes. */
    struct statfs system;
    if (status->st_dev != id->device || status->st_ino != id->inode)
        return (uint32_t)status->st_ino == (uint32_t)id->inode && fstatfs(file, &system) == 0 &&
               (system.f_type == OVERLAYFS_SUPER_MAGIC || system.f_type == BTRFS_SUPER_MAGIC);
    /* A new file often gets the inode number of one just deleted. */
    long generation = 0;
    return !id->generation || ioctl(file, FS_IOC_GETVERSION, &generation) ||
           (uint32_t)generation == (uint32_t)id->generation;
}

static bool written_since(const struct stat *status, uint64_t mapped_ns)
{
    uint64_t mapping_age = clock_now_ns() - mapped_ns;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t file_age = nanoseconds_of(now) - nanoseconds_of(status->st_mtim);
    /* Records are fresh, so a great age only means that a time namespace has shifted our clock. */
    return mapped_ns && mapping_age < 60 * SECOND && file_age < mapping_age;
}

static int open_if_mapped(int handle, const struct origin *origin)
{
    struct stat status;
    int file = open_regular(handle, &status);
    if (file < 0)
        return file;
    return keep_if(has_id(file, &status, &origin->region.file) &&
                       !written_since(&status, origin->mapped_ns),
                   file);
}

int target_open_binary(const struct origin *origin, int root, const char *path)
{
    int file = open_if_mapped(find_below(root, path, 0), origin);
    /* `maps` gives the paths of a process in a chroot as we would write them. */
    if (file < 0)
        file = open_if_mapped(find_below(AT_FDCWD, path, 0), origin);
    /* These two reach a file that has been deleted or replaced; the first needs privileges. */
    char mapped[SHORT_PATH_SIZE];
    (void)snprintf(mapped, sizeof mapped, "map_files/%jx-%jx", (uintmax_t)origin->region.start,
                   (uintmax_t)origin->region.end);
    if (file < 0)
        file = open_if_mapped(find_in_task(origin->pid, mapped), origin);
    if (file < 0)
        file = open_if_mapped(find_in_task(origin->pid, "exe"), origin);
    return file;
}

int target_open_debug_file(int root, const char *path)
{
    struct stat status;
    int file = open_regular(find_below(root, path, 0), &status);
    return file < 0 ? open_regular(find_below(AT_FDCWD, path, 0), &status) : file;
}

int target_open_jit_map(int tmp, const struct process_status *status)
{
    char path[SHORT_PATH_SIZE];
    (void)snprintf(path, sizeof path, "perf-%d.map", status->inner_pid);
    struct stat map;
    int file = open_regular(find_below(tmp, path, O_NOFOLLOW), &map);
    /* Anyone can make a file in /tmp. */
    return file < 0 ? file : keep_if(map.st_uid == status->file_uid || map.st_uid == 0, file);
}

int target_open_vdso(void)
{
    const ElfW(Ehdr) *image = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!image)
        return -ENOENT;
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    int file = or_errno(memfd_create("vdso", MFD_CLOEXEC));
    return file < 0 ? file : keep_if(write(file, image, size) == (ssize_t)size, file);
}

#include "mount_point.h"

#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* Unlike realpath, this asks nothing of a file system that may be dead. */
static int resolve(const char *given, char buffer[PATH_MAX])
{
    int directory = open(given, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return -errno;
    char pathname[64];
    (void)snprintf(pathname, sizeof pathname, "/proc/self/fd/%d", directory);
    ssize_t length = readlink(pathname, buffer, PATH_MAX - 1);
    int result = length < 0 ? -errno : 0;
    buffer[length < 0 ? 0 : length] = '\0';
    close(directory);
    return result;
}

static bool has_pmufs_on_top(const char *path)
{
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    if (!mounts)
        return false;
    bool found = false;
    for (const struct mntent *mount = NULL; (mount = getmntent(mounts));)
        if (strcmp(mount->mnt_dir, path) == 0)
            found = strcmp(mount->mnt_type, "fuse.pmufs") == 0;
    endmntent(mounts);
    return found;
}

static bool detach(char *path)
{
    if (geteuid() == 0)
        return umount2(path, MNT_DETACH | UMOUNT_NOFOLLOW) == 0;
    char program[] = "fusermount3";
    char flags[] = "-uzq";
    char *arguments[] = {program, flags, path, NULL};
    pid_t child = 0;
    int status = 1;
    return posix_spawnp(&child, program, NULL, NULL, arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

bool mount_point_prepare(const char *given, char path[PATH_MAX])
{
    int result = resolve(given, path);
    if (result == -ENOENT) {
        if (mkdir(given, 0755) && errno != EEXIST) {
            log_error("cannot make the mount point %s: %s; make it yourself, or choose another",
                      given, strerror(errno));
            return false;
        }
        result = resolve(given, path);
    }
    if (result) {
        log_error("cannot mount on %s: %s; choose a directory that you own", given,
                  strerror(-result));
        return false;
    }
    while (has_pmufs_on_top(path)) {
        struct statfs answer;
        if (statfs(path, &answer) == 0 || (errno != ENOTCONN && errno != ECONNABORTED)) {
            log_error("already mounted on %s; use that mount, or end it with: fusermount3 -u %s",
                      path, path);
            return false;
        }
        if (!detach(path)) {
            log_error("cannot remove the stale mount on %s; run as root: umount -l %s", path, path);
            return false;
        }
    }
    if (access(path, W_OK) && errno != EROFS) {
        log_error("cannot mount on %s: %s; choose a directory that you own", path, strerror(errno));
        return false;
    }
    return true;
}

dev_t mount_point_device(const char *path)
{
    struct statx status;
    if (statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, 0, &status))
        return 0;
    return makedev(status.stx_dev_major, status.stx_dev_minor);
}

#include "cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *mount_point;

/* It is /sys/fs/cgroup on most hosts, and /sys/fs/cgroup/unified on hybrid ones. */
static int find_mount_point(void)
{
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    if (!mounts)
        return -errno;
    struct mntent mount;
    char strings[2 * PATH_MAX];
    int result = -ENOENT;
    while (result == -ENOENT && getmntent_r(mounts, &mount, strings, sizeof strings)) {
        if (strcmp(mount.mnt_type, "cgroup2") == 0) {
            mount_point = strdup(mount.mnt_dir);
            result = mount_point ? 0 : -ENOMEM;
        }
    }
    endmntent(mounts);
    return result;
}

int cgroup_full_path(const char *path, struct text *out)
{
    pthread_mutex_lock(&lock);
    int result = mount_point ? 0 : find_mount_point();
    if (!result)
        text_printf(out, "%s/%s", mount_point, path);
    pthread_mutex_unlock(&lock);
    return result ? result : out->error;
}

int cgroup_open(const char *path)
{
    SCOPED_TEXT full = {0};
    int result = cgroup_full_path(path, &full);
    if (result)
        return result;
    int directory = open(text_string(&full), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return directory < 0 ? -errno : directory;
}

int cgroup_identify(const char *path, uint64_t *id)
{
    SCOPED_TEXT full = {0};
    int result = cgroup_full_path(path, &full);
    if (result)
        return result;
    struct stat status;
    if (stat(text_string(&full), &status))
        return -errno;
    *id = status.st_ino;
    return S_ISDIR(status.st_mode) ? 0 : -ENOENT;
}

bool cgroup_path_has(const char *path, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = path; (at = strstr(at, name)); at++)
        if ((at == path || at[-1] == '/') && (at[length] == '/' || !at[length]))
            return true;
    return false;
}

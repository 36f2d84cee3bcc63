#include "cgroup.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *mount_point;
static int changes = -1;
static void *watches; /* a tsearch tree whose keys are watch descriptors */
static size_t holders;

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

static int full_path(const char *path, struct text *out)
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
    int result = full_path(path, &full);
    if (result)
        return result;
    int directory = open(text_string(&full), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return directory < 0 ? -errno : directory;
}

int cgroup_identify(const char *path, uint64_t *id)
{
    SCOPED_TEXT full = {0};
    int result = full_path(path, &full);
    if (result)
        return result;
    struct stat status;
    if (stat(text_string(&full), &status))
        return -errno;
    *id = status.st_ino;
    return S_ISDIR(status.st_mode) ? 0 : -ENOENT;
}

int cgroup_watch_init(void)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    changes = fd < 0 ? -errno : fd;
    return changes;
}

static int compare_watches(const void *left, const void *right)
{
    return (left > right) - (left < right);
}

static void *watch_key(int watch)
{
    return (void *)(intptr_t)watch; // NOLINT(performance-no-int-to-ptr): never dereferenced
}

static void remove_watch(void *key)
{
    inotify_rm_watch(changes, (int)(intptr_t)key);
}

static int add_watch(const char *directory)
{
    pthread_mutex_lock(&lock);
    int watch = inotify_add_watch(changes, directory, IN_CREATE | IN_DELETE | IN_ONLYDIR);
    int result = watch < 0 ? -errno : 0;
    if (!result && !tsearch(watch_key(watch), &watches, compare_watches)) {
        inotify_rm_watch(changes, watch);
        result = -ENOMEM;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int cgroup_watch_path(const char *path)
{
    SCOPED_TEXT full = {0};
    int result = changes < 0 ? changes : full_path(path, &full);
    if (result)
        return result;
    text_string(&full);
    char *slash = full.data + full.length - strlen(path) - 1;
    for (; slash && !result; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        result = add_watch(full.data);
        *slash = '/';
    }
    return result == -ENOENT ? 0 : result;
}

void cgroup_watch_hold(void)
{
    pthread_mutex_lock(&lock);
    holders++;
    pthread_mutex_unlock(&lock);
}

void cgroup_watch_release(void)
{
    pthread_mutex_lock(&lock);
    if (--holders == 0) {
        tdestroy(watches, remove_watch);
        watches = NULL;
    }
    pthread_mutex_unlock(&lock);
}

void cgroup_watch_read(void (*changed)(const char *name))
{
    _Alignas(struct inotify_event) char buffer[8192];
    ssize_t size = read(changes, buffer, sizeof buffer);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *change = (const struct inotify_event *)(buffer + at);
        at += (ssize_t)(sizeof *change + change->len);
        if (change->mask & IN_IGNORED) {
            pthread_mutex_lock(&lock);
            tdelete(watch_key(change->wd), &watches, compare_watches);
            pthread_mutex_unlock(&lock);
        } else {
            changed(change->len ? change->name : NULL);
        }
    }
}

bool cgroup_path_has(const char *path, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = path; (at = strstr(at, name)); at++)
        if ((at == path || at[-1] == '/') && (at[length] == '/' || !at[length]))
            return true;
    return false;
}

/* Hearing of cgroups that go and come, through inotify watches on the directories above them. */
#include "cgroup_watch.h"

#include "cgroup.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

/* Guards each target's `watchers` and `inotify_watch`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int changes = -1;

int cgroup_watch_init(void)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    changes = fd < 0 ? -errno : fd;
    return changes;
}

/* Linux 6.1 keeps the watch of a cgroup that has been removed, so it is always given back. */
static void set_watch(struct target *directory, int watch)
{
    if (directory->inotify_watch && directory->inotify_watch != watch)
        inotify_rm_watch(changes, directory->inotify_watch);
    directory->inotify_watch = watch;
}

static int watch_directory(struct target *directory)
{
    SCOPED_TEXT path = {0};
    int result = cgroup_full_path(directory->cgroup_path, &path);
    if (result)
        return result;
    pthread_mutex_lock(&lock);
    int watch = inotify_add_watch(changes, text_string(&path), IN_CREATE | IN_DELETE | IN_ONLYDIR);
    if (watch < 0)
        result = -errno;
    else
        set_watch(directory, watch);
    pthread_mutex_unlock(&lock);
    return result;
}

int cgroup_watch_renew(const struct target *target)
{
    size_t depth = 0;
    for (const struct target *above = target->parent; above; above = above->parent)
        depth++;
    struct target **way = (struct target **)calloc(depth + 1, sizeof(struct target *));
    if (!way)
        return -ENOMEM;
    for (size_t i = 0; i < depth; i++)
        way[i] = (i ? way[i - 1] : target)->parent;
    /* From the top, so that a directory which is made meanwhile is either heard of or watched. */
    int result = changes < 0 ? changes : 0;
    while (!result && depth--)
        result = watch_directory(way[depth]);
    free(way);
    return result == -ENOENT ? 0 : result;
}

void cgroup_watch_hold(const struct target *target)
{
    pthread_mutex_lock(&lock);
    for (struct target *above = target->parent; above; above = above->parent)
        above->watchers++;
    pthread_mutex_unlock(&lock);
}

void cgroup_watch_release(const struct target *target)
{
    pthread_mutex_lock(&lock);
    for (struct target *above = target->parent; above; above = above->parent)
        if (--above->watchers == 0)
            set_watch(above, 0);
    pthread_mutex_unlock(&lock);
}

void cgroup_watch_read(void (*changed)(const char *name))
{
    _Alignas(struct inotify_event) char buffer[8192];
    ssize_t size = read(changes, buffer, sizeof buffer);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *change = (const struct inotify_event *)(buffer + at);
        at += (ssize_t)(sizeof *change + change->len);
        if (!(change->mask & IN_IGNORED))
            changed(change->len ? change->name : NULL);
    }
}

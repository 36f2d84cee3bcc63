/* Makes an event, again and again: on one target with rmdir, or on children that soon end. */
#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void make(const char *event)
{
    if (mkdir(event, 0777))
        err(1, "mkdir %s", event);
}

/* The event stays, for the daemon's `retain` to remove. */
static void make_on_child(const char *mount_point, const char *name)
{
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (!child)
        _exit(pause());
    char event[PATH_MAX];
    snprintf(event, sizeof event, "%s/%d/%s", mount_point, child, name);
    make(event);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4)
        errx(2, "usage: rounds N EVENT_DIRECTORY | N MOUNT NAME");
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        if (argc == 4) {
            make_on_child(argv[2], argv[3]);
            continue;
        }
        make(argv[2]);
        if (rmdir(argv[2]))
            err(1, "rmdir %s", argv[2]);
    }
    return 0;
}

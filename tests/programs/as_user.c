/* Becomes another user and execs a command, so that the command keeps this process's PID. */
#include <err.h>
#include <grp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    GROUP_LIMIT = 32
};

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: as-user UID[:GID[,GROUP...]] COMMAND [ARGUMENT...]");
    char *rest = argv[1];
    uid_t uid = (uid_t)strtoul(rest, &rest, 10);
    gid_t gid = *rest == ':' ? (gid_t)strtoul(rest + 1, &rest, 10) : uid;
    gid_t groups[GROUP_LIMIT];
    size_t group_count = 0;
    while (*rest == ',' && group_count < GROUP_LIMIT)
        groups[group_count++] = (gid_t)strtoul(rest + 1, &rest, 10);
    if (*rest)
        errx(2, "%s: ids must be numbers", argv[1]);
    if (setgroups(group_count, groups) || setgid(gid) || setuid(uid))
        err(1, "cannot become %s", argv[1]);
    execvp(argv[2], argv + 2);
    err(127, "%s", argv[2]);
}

/* Makes an event on children that exit at about the time of the mkdir. Prints how many it made. */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        errx(2, "usage: fleeting N MOUNT NAME [keep]");
    prctl(PR_SET_TIMERSLACK, 1);
    long made = 0;
    useconds_t life_us = 300;
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        pid_t child = fork();
        if (child < 0)
            err(1, "fork");
        if (!child)
            _exit(usleep(life_us));
        char event[PATH_MAX];
        snprintf(event, sizeof event, "%s/%d/%s", argv[2], child, argv[3]);
        /* Settles on the length of life at which half of them are in time. */
        if (mkdir(event, 0777) == 0) {
            made++;
            life_us -= life_us / 16;
        } else if (errno == ESRCH || errno == ENOENT) {
            life_us += life_us / 8 + 1;
        } else {
            err(1, "mkdir %s", event);
        }
        if (argc == 4)
            rmdir(event);
        waitpid(child, NULL, 0);
    }
    printf("%ld\n", made);
    return 0;
}

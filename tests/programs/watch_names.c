/* Prints "watching", then each name that inotify reports in a directory. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: watch-names DIRECTORY");
    int changes = inotify_init1(IN_CLOEXEC);
    if (changes < 0 || chdir(argv[1]) || inotify_add_watch(changes, ".", IN_ALL_EVENTS) < 0)
        err(1, "%s", argv[1]);
    setlinebuf(stdout);
    puts("watching");
    _Alignas(struct inotify_event) char buffer[4096];
    for (ssize_t size = 0; (size = read(changes, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *change = (const struct inotify_event *)at;
            if (change->len)
                puts(change->name);
            at += sizeof *change + change->len;
        }
    }
    err(1, "read");
}

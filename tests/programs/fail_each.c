/*
 * Makes one event again and again in a daemon that has libfaults.so, failing the first call that
 * its mkdir makes, then the second, and so on. The event and an older one watch the workload.
 */
#include "faults.h"
#include "workload.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>

enum {
    WRITES = 3,
    /* A cache that fills looks like a leak once; a leak is there each time. */
    LEAK_TRIES = 5
};

static struct faults *faults;
static const char *mount_point;
static const char *daemon_pid;
static const char *workload;
/* Kept open, because libfuse drops a late close if that is the call that fails. */
static int older;
static const char *event;
static uid_t user;
static int usual_error;
static long position;
static char text[65536];

#define FAIL(format, ...)                                                                          \
    errx(1, "%s, failing call %ld (%s): " format, event, position, faults->failed_call, __VA_ARGS__)

static void act_as(uid_t uid)
{
    setfsuid(uid);
    setfsgid(uid);
}

/* Fills `text`. Returns 0 or the errno. */
static int read_file(const char *directory, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof text - 1);
    int error = size < 0 ? errno : 0;
    text[size < 0 ? 0 : size] = '\0';
    if (fd >= 0)
        close(fd);
    return error;
}

static long count_of(const char *directory)
{
    int error = read_file(directory, "count");
    return error ? -error : strtol(text, NULL, 10);
}

static long older_count(void)
{
    char digits[32] = {0};
    return pread(older, digits, sizeof digits - 1, 0) < 0 ? -errno : strtol(digits, NULL, 10);
}

static long daemon_descriptors(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%s/fd", daemon_pid);
    DIR *directory = opendir(path);
    if (!directory)
        FAIL("%s", "the daemon is gone");
    long count = 0;
    while (readdir(directory))
        count++;
    closedir(directory);
    return count;
}

static void check_refusal(int error)
{
    bool stays = access(event, F_OK) == 0;
    if (stays && count_of(event) != -error)
        FAIL("mkdir gave %s, but count gives %ld", strerror(error), count_of(event));
    if (error == ENOMEM)
        return;
    char first_line[32];
    snprintf(first_line, sizeof first_line, "errno: %d ", error);
    /* The shortage may have struck the explanation instead, which then says so. */
    if (read_file(stays ? event : mount_point, "error") == ENOMEM && error == usual_error)
        return;
    bool explained = strncmp(text, first_line, strlen(first_line)) == 0;
    if (!explained || (error != usual_error && !strstr(text, "cause: helper-failed")))
        FAIL("mkdir gave %s, and error says:\n%s", strerror(error), text);
}

/* Returns whether a call was made to fail. */
static bool make_and_check(void)
{
    long older_before = older_count();
    act_as(user);
    faults->failed_call[0] = '\0';
    faults->countdown = position;
    int error = mkdir(event, 0777) ? errno : 0;
    bool failed = atomic_exchange(&faults->countdown, 0) <= 0;
    socket_tell(workload, (char *[]){"write", "3", NULL});
    if (error != usual_error && (!failed || !error))
        FAIL("mkdir gave: %s", strerror(error));
    if (error)
        check_refusal(error);
    else if (count_of(event) != WRITES)
        FAIL("the count is %ld", count_of(event));
    if (rmdir(event) && (!error || errno != ENOENT))
        FAIL("rmdir gave: %s", strerror(errno));
    act_as(0);
    if (older_count() != older_before + WRITES)
        FAIL("the older count went from %ld to %ld", older_before, older_count());
    return failed;
}

static bool run_round(void)
{
    for (int try = 1;; try++) {
        long descriptors = daemon_descriptors();
        long blocks = faults->blocks;
        bool failed = make_and_check();
        /* Closing goes on after rmdir has returned. */
        for (int pause_us = 100; pause_us < 1000 << (2 * try); pause_us *= 2) {
            if (faults->blocks <= blocks && daemon_descriptors() <= descriptors)
                return failed;
            usleep((unsigned)pause_us);
        }
        if (try == LEAK_TRIES)
            FAIL("%ld blocks and %ld descriptors leak", faults->blocks - blocks,
                 daemon_descriptors() - descriptors);
    }
}

int main(int argc, char **argv)
{
    if (argc != 8)
        errx(2, "usage: fail-each MOUNT DAEMON WORKLOAD OLDER_COUNT EVENT UID USUAL_ERRNO");
    mount_point = argv[1];
    daemon_pid = argv[2];
    workload = argv[3];
    older = open(argv[4], O_RDONLY | O_CLOEXEC);
    if (older < 0)
        err(1, "%s", argv[4]);
    event = argv[5];
    user = (uid_t)strtoul(argv[6], NULL, 10);
    usual_error = (int)strtol(argv[7], NULL, 10);
    faults = faults_map();
    for (position = 1; run_round(); position++)
        continue;
    printf("%ld\n", position - 1);
    return 0;
}

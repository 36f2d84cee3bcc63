#include "proc_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    PROC_PATH_SIZE = 48
};

static int open_if_live(long tid)
{
    char path[PROC_PATH_SIZE];
    (void)snprintf(path, sizeof path, "/proc/%ld", tid);
    int task = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    char letter = 0;
    if (task >= 0 && readlinkat(task, "exe", &letter, 1) >= 0)
        return task;
    int result = -errno;
    if (task >= 0)
        close(task);
    return result;
}

int proc_open_live_task(pid_t pid)
{
    int task = open_if_live(pid);
    char path[PROC_PATH_SIZE];
    (void)snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = task == -ENOENT ? opendir(path) : NULL;
    if (!threads)
        return task;
    for (const struct dirent *entry = NULL; task < 0 && (entry = readdir(threads));)
        if (entry->d_name[0] != '.')
            task = open_if_live(strtol(entry->d_name, NULL, 10));
    closedir(threads);
    return task;
}

/* Reads a number and steps over the character after it. */
static uint64_t take_number(char **at, int base)
{
    uint64_t number = strtoull(*at, at, base);
    *at += **at != '\0';
    return number;
}

static void parse_line(char *at, struct text *regions)
{
    struct region region = {0};
    region.start = take_number(&at, 16);
    region.end = take_number(&at, 16);
    if (strlen(at) < sizeof "r-xp" || at[2] != 'x')
        return;
    at += sizeof "r-xp";
    region.offset = take_number(&at, 16);
    unsigned major = (unsigned)take_number(&at, 16);
    region.file.device = makedev(major, (unsigned)take_number(&at, 16));
    region.file.inode = take_number(&at, 10);
    at += strspn(at, " ");

    static const char deleted[] = " (deleted)";
    size_t length = strlen(at);
    if (length > strlen(deleted) && strcmp(at + length - strlen(deleted), deleted) == 0)
        length -= strlen(deleted);
    text_add_bytes(regions, &region, sizeof region);
    at[length] = '\0';
    static const char newline[] = "\\012";
    for (char *next = NULL; (next = strstr(at, newline)); at = next + strlen(newline)) {
        text_add_bytes(regions, at, (size_t)(next - at));
        text_add_char(regions, '\n');
    }
    text_add_bytes(regions, at, strlen(at) + 1);
}

int proc_parse_maps(char *maps, struct text *regions)
{
    while (maps)
        parse_line(strsep(&maps, "\n"), regions);
    return regions->error;
}

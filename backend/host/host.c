#include "machine.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FILE_SIZE_LIMIT = 32 << 20 /* far above /proc/cpuinfo of the largest machines */
};

int host_open(const char *root, struct host **out)
{
    int fd = open(root ? root : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    *out = malloc(sizeof **out);
    if (!*out) {
        close(fd);
        return -ENOMEM;
    }
    **out = (struct host){.root = fd, .live = !root};
    facts_gather(*out, &(*out)->facts);
    return 0;
}

void host_close(struct host *host)
{
    if (host)
        close(host->root);
    free(host);
}

bool host_is_live(const struct host *host)
{
    return host->live;
}

const struct host_facts *host_facts(const struct host *host)
{
    return &host->facts;
}

PRINTF_LIKE(2, 0)
static int format_path(char path[PATH_MAX], const char *format, va_list arguments)
{
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    return length >= 0 && length < PATH_MAX ? 0 : -ENAMETOOLONG;
}

/* An editor may have saved a recorded file. Its readers skip the blank lines that CRLF becomes. */
static void undo_editing(struct text *file)
{
    text_drop_bom(file);
    for (size_t i = 0; i < file->length; i++)
        if (file->data[i] == '\r')
            file->data[i] = '\n';
}

PRINTF_LIKE(3, 0)
static int read_trimmed(const struct host *host, struct text *out, const char *format,
                        va_list arguments)
{
    char path[PATH_MAX];
    int result = format_path(path, format, arguments);
    text_clear(out);
    out->limit = FILE_SIZE_LIMIT;
    if (!result)
        result = text_read_file(out, host->root, path);
    if (!host->live)
        undo_editing(out);
    while (out->length && isspace((unsigned char)out->data[out->length - 1]))
        out->length--;
    return result == -EDQUOT ? -EFBIG : result;
}

int host_read(const struct host *host, struct text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = read_trimmed(host, out, format, arguments);
    va_end(arguments);
    return result;
}

long host_number(const struct host *host, const char *format, ...)
{
    SCOPED_TEXT content = {0};
    va_list arguments;
    va_start(arguments, format);
    int result = read_trimmed(host, &content, format, arguments);
    va_end(arguments);
    return result ? HOST_UNKNOWN : facts_parse_number(text_string(&content));
}

bool host_has(const struct host *host, const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int result = format_path(path, format, arguments);
    va_end(arguments);
    return !result && faccessat(host->root, path, F_OK, 0) == 0;
}

static int is_real_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

int host_list(const struct host *host, const char *path,
              int (*visit)(void *context, const char *name), void *context)
{
    struct dirent **entries = NULL;
    int count = scandirat(host->root, path, &entries, is_real_entry, versionsort);
    if (count < 0)
        return -errno;
    int result = 0;
    for (int i = 0; i < count; i++) {
        if (!result)
            result = visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return result;
}

int host_cpus(const struct host *host, const char *which, struct cpu_list *out)
{
    SCOPED_TEXT list = {0};
    int result = host_read(host, &list, "sys/devices/system/cpu/%s", which);
    return result ? result : cpu_list_parse(out, text_string(&list));
}

#include "host.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Far above /proc/cpuinfo of the largest machines. */
enum {
    FILE_SIZE_LIMIT = 32 << 20
};

struct host {
    int root;
    bool live;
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

int host_read(const struct host *host, struct text *out, const char *format, ...)
{
    SCOPED_TEXT path = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&path, format, arguments);
    va_end(arguments);

    text_clear(out);
    out->limit = FILE_SIZE_LIMIT;
    int result = path.error ? path.error : text_read_file(out, host->root, text_string(&path));
    while (out->length && isspace((unsigned char)out->data[out->length - 1]))
        out->length--;
    return result == -EDQUOT ? -EFBIG : result;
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

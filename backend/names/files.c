#include "files.h"

#include <errno.h>

/* Running short must not be taken for a missing file. */
static int checked(struct request *request, int result)
{
    if (result == -ENOMEM || result == -EMFILE || result == -ENFILE)
        request->shortage = result;
    return result;
}

int files_read(struct request *request, const char *path, const char **content)
{
    SCOPED_TEXT text = {0};
    int result = checked(request, host_read(request->host, &text, "%s", path));
    *content = result ? "" : request_keep(request, &text);
    return result;
}

struct listing {
    struct request *request;
    struct words *names;
};

static int add_entry(void *context, const char *name)
{
    struct listing *listing = context;
    words_add(listing->request, listing->names, request_copy(listing->request, name, strlen(name)));
    return listing->request->shortage;
}

int files_list(struct request *request, const char *path, struct words *out)
{
    struct listing listing = {request, out};
    return checked(request, host_list(request->host, path, add_entry, &listing));
}

bool files_is_entry_name(const char *word)
{
    return *word && *word != '.' && !strchr(word, '/');
}

int files_read_entry(struct request *request, const char *directory, const char **name,
                     const char **content)
{
    *content = "";
    if (!files_is_entry_name(*name))
        return -ENOENT;
    int result = files_read(request, say(request, "%s/%s", directory, *name), content);
    if (result != -ENOENT)
        return result;
    struct words entries = {0};
    files_list(request, directory, &entries);
    const char *spelling = words_find(&entries, *name);
    if (!spelling)
        return -ENOENT;
    *name = spelling;
    return files_read(request, say(request, "%s/%s", directory, spelling), content);
}

int files_refuse_broken(struct request *request, const char *path, const char *content)
{
    return REFUSE(request, .cause = "broken-sysfs",
                  .why = "A file that describes this event is missing or makes no sense, so its "
                         "encoding is not known.",
                  .evidence = *content ? say(request, "/%s holds '%.80s'", path, content)
                                       : say(request, "/%s is empty or unreadable", path),
                  .fix = host_is_live(request->host)
                             ? "check that sysfs is mounted and the PMU's driver is loaded"
                             : "record the host again with pmufs snapshot",
                  .source = "Linux, Documentation/ABI/testing/sysfs-bus-event_source-devices-*");
}

#include "debug_paths.h"

#include <stdio.h>

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* The clues come from the parser, which a hostile file may have taken over. */

static bool path_by_id(const struct build_id *id, char path[PATH_MAX])
{
    if (!id->size || id->size > BUILD_ID_LIMIT)
        return false;
    char hex[2 * BUILD_ID_LIMIT + 1];
    for (size_t i = 0; i < id->size; i++)
        (void)snprintf(hex + 2 * i, sizeof "ff", "%02x", id->bytes[i]);
    (void)snprintf(path, PATH_MAX, DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", hex, hex + 2);
    return true;
}

bool debug_path(const struct debug_clues *clues, const char *binary, int number,
                char path[PATH_MAX])
{
    static const struct {
        const char *before;
        const char *after;
    } around_directory[DEBUG_PATH_COUNT - 1] = {{"", ""}, {"", "/.debug"}, {DEBUG_DIRECTORY, ""}};
    if (number == 0)
        return path_by_id(&clues->build_id, path);
    const char *slash = strrchr(binary, '/');
    size_t length = strnlen(clues->name, sizeof clues->name);
    if (!slash || !length || length > NAME_MAX || strchr(clues->name, '/'))
        return false;
    return snprintf(path, PATH_MAX, "%s%.*s%s/%s", around_directory[number - 1].before,
                    (int)(slash - binary), binary, around_directory[number - 1].after,
                    clues->name) < PATH_MAX;
}

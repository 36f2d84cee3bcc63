#include "files.h"

#include <errno.h>

enum {
    IN_COUNTER = IN_SINGLE | IN_MEMBER,
    IN_EVENT = IN_SINGLE | IN_GROUP,
    IN_ANY_EVENT = IN_EVENT | IN_MEMBER,
    SHORT = 4096,
    PAGES = 65536
};

static const struct file files[] = {
    {"count", IN_ANY_EVENT, ACCESS_COUNTS, write_count, NULL, NULL, SHORT},
    {"scaled", IN_ANY_EVENT, ACCESS_COUNTS, write_scaled, NULL, NULL, SHORT},
    {"ratios", IN_GROUP, ACCESS_COUNTS, write_ratios, NULL, NULL, SHORT},
    {"error", IN_ANY_EVENT, ACCESS_FULL, write_error, NULL, NULL, PAGES},
    {"info", IN_ANY_EVENT, ACCESS_FULL, write_info, NULL, NULL, PAGES},
    {"parts", IN_EVENT, ACCESS_FULL, write_parts, NULL, count_rows, 512},
    {"samples", IN_COUNTER, ACCESS_FULL, write_samples, NULL, count_samples, 512},
    {"profile", IN_SAMPLING, ACCESS_FULL, write_profile, NULL, count_samples, 256},
    {"folded", IN_SAMPLING, ACCESS_FULL, write_folded, NULL, count_samples, 1024},
    {"flame.svg", IN_SAMPLING, ACCESS_FULL, write_flame, NULL, count_samples, 4096},
    {"stream", IN_SAMPLING, ACCESS_FULL, NULL, NULL, NULL, SHORT},
    {"control", IN_TARGET | IN_EVENT, ACCESS_FULL, write_control_usage, run_control, NULL, SHORT},
    {"stat", IN_ROOT | IN_TARGET | IN_GROUP, ACCESS_COUNTS, write_stat, NULL, count_rows, 512},
    {"stat.json", IN_ROOT | IN_TARGET, ACCESS_COUNTS, write_json, NULL, count_rows, 1024},
    {"metrics.prom", IN_ROOT | IN_TARGET, ACCESS_COUNTS, write_prometheus, NULL, count_rows, 2048},
    {"summary", IN_TARGET, ACCESS_COUNTS, write_summary, NULL, count_rows, 1024},
    {"host", IN_ROOT, ACCESS_NONE, write_host, NULL, NULL, PAGES},
    {"error", IN_ROOT, ACCESS_NONE, write_latest_refusal, NULL, NULL, PAGES},
};

static unsigned places_of(const struct meaning *directory)
{
    if (directory->kind == NODE_ROOT)
        return IN_ROOT;
    if (!directory->event)
        return directory->kind == NODE_TARGET ? IN_TARGET : 0;
    if (directory->member == WHOLE_GROUP)
        return IN_GROUP;
    const struct spec *spec = event_spec(directory->event);
    bool samples = spec && spec_member_samples(spec, directory->member);
    return (directory->kind == NODE_MEMBER ? IN_MEMBER : IN_SINGLE) | (samples ? IN_SAMPLING : 0);
}

const struct file *file_next(const struct meaning *directory, const struct file *previous)
{
    unsigned places = places_of(directory);
    for (const struct file *file = previous ? previous + 1 : files;
         file < files + ARRAY_LENGTH(files); file++)
        if (file->places & places)
            return file;
    return NULL;
}

const struct file *file_find(const struct meaning *directory, const char *name)
{
    const struct file *file = file_next(directory, NULL);
    while (file && strcmp(file->name, name) != 0)
        file = file_next(directory, file);
    return file;
}

bool file_is_in_targets(const char *name)
{
    return file_find(&(struct meaning){.kind = NODE_TARGET}, name) != NULL;
}

int file_check_access(const struct meaning *meaning, const struct caller *caller)
{
    bool guarded = meaning->file && meaning->event;
    return guarded && event_access(caller, meaning->event) < meaning->file->access ? -EACCES : 0;
}

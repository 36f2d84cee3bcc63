#include "objects.h"

#include "times.h"

/* Spares a burst of execs from opening libc for each. Little can be run and installed in it. */
#define SHARING_NS (100 * MILLISECOND)

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static bool is_packaged(const char *path)
{
    return starts_with(path, "/lib") ||
           (starts_with(path, "/usr/") && !starts_with(path, "/usr/local/") &&
            !starts_with(path, "/usr/src/"));
}

bool object_may_be_rewritten(const struct object *object)
{
    return object->origin.kind == OBJECT_FILE && !is_packaged(object->path);
}

static size_t size_for(const char *path)
{
    return sizeof(struct object) + strlen(path) + 1;
}

static void unshare_object(struct objects *objects, struct object *object)
{
    if (object->shared)
        HASH_DELETE(hh, objects->table, object);
    object->shared = false;
}

static struct object *add_object(struct objects *objects, const struct origin *origin,
                                 const char *path)
{
    struct object *object = budget_alloc(&objects->budget, size_for(path));
    if (!object)
        return NULL;
    object->origin = *origin;
    object->content.inode = ++objects->serial;
    object->references = 1;
    object->nameless = origin->kind == OBJECT_UNKNOWN;
    /* The kernel's symbols will still be there when a sample needs them. */
    bool can_wait =
        object->nameless || origin->kind == OBJECT_KERNEL || origin->kind == OBJECT_VDSO;
    object->opened = can_wait;
    object->chore = can_wait ? CHORE_NONE : CHORE_OPEN;
    memcpy(object->path, path, strlen(path) + 1);
    DL_APPEND(objects->chores[object->chore], object);
    return object;
}

struct object *objects_get(struct objects *objects, const struct origin *origin, const char *path)
{
    /* The kernel reports no munmap, so a file may have been written over since its last mmap. */
    if (origin->kind != OBJECT_FILE || !is_packaged(path))
        return add_object(objects, origin, path);

    struct object *object = NULL;
    HASH_FIND(hh, objects->table, &origin->region.file, sizeof origin->region.file, object);
    if (object && strcmp(object->path, path) == 0 &&
        origin->mapped_ns - object->origin.mapped_ns < SHARING_NS) {
        object->references++;
        return object;
    }
    if (object)
        unshare_object(objects, object);
    object = add_object(objects, origin, path);
    if (object) {
        HASH_ADD(hh, objects->table, origin.region.file, sizeof origin->region.file, object);
        object->shared = HASH_ADDED(object);
    }
    return object;
}

static enum chore chore_of(const struct object *object)
{
    if (!object->opened && (object->references || object->unnamed))
        return CHORE_OPEN;
    if (!object->references)
        return CHORE_CLOSE;
    return object->load_now ? CHORE_LOAD : CHORE_NONE;
}

void objects_update(struct objects *objects, struct object *object)
{
    if (!object->references || object->nameless)
        unshare_object(objects, object);
    enum chore chore = chore_of(object);
    if (chore == object->chore)
        return;
    DL_DELETE(objects->chores[object->chore], object);
    object->chore = chore;
    DL_APPEND(objects->chores[chore], object);
}

void objects_put(struct objects *objects, struct object *object)
{
    if (object && --object->references == 0)
        objects_update(objects, object);
}

void objects_remove(struct objects *objects, struct object *object)
{
    objects_take_unnamed(objects, object);
    unshare_object(objects, object);
    DL_DELETE(objects->chores[object->chore], object);
    budget_free(&objects->budget, object, size_for(object->path));
}

struct object *objects_next_chore(const struct objects *objects)
{
    for (enum chore chore = 0; chore < CHORE_NONE; chore++)
        if (objects->chores[chore])
            return objects->chores[chore];
    return NULL;
}

static void want_name(struct objects *objects, struct object *object, struct location *location)
{
    if (!object->unnamed)
        DL_APPEND2(objects->with_unnamed, object, prev_unnamed, next_unnamed);
    LL_PREPEND(object->unnamed, location);
}

struct location *objects_locate(struct objects *objects, struct object *object, uint64_t offset)
{
    struct place place = {.content = object->content, .offset = offset};
    struct location *location = locations_find(&objects->locations, &place);
    if (location)
        return location;
    if (!object->symbol)
        object->symbol =
            locations_symbol(&objects->locations, basename(object->path), object->path);
    location = locations_add(&objects->locations, &place, object->symbol);
    if (location && !object->nameless)
        want_name(objects, object, location);
    return location;
}

struct location *objects_take_unnamed(struct objects *objects, struct object *object)
{
    struct location *list = object->unnamed;
    if (list)
        DL_DELETE2(objects->with_unnamed, object, prev_unnamed, next_unnamed);
    object->unnamed = NULL;
    return list;
}

static void for_each_object(struct objects *objects,
                            void (*visit)(struct objects *objects, struct object *object))
{
    for (enum chore chore = 0; chore < CHORE_COUNT; chore++) {
        struct object *object = NULL;
        struct object *next = NULL;
        DL_FOREACH_SAFE (objects->chores[chore], object, next)
            visit(objects, object);
    }
}

static void retry_missed(struct objects *objects, struct object *object)
{
    while (object->missed) {
        struct location *location = object->missed;
        object->missed = location->next;
        want_name(objects, object, location);
    }
}

void objects_retry_missed(struct objects *objects, struct object *object)
{
    if (object)
        retry_missed(objects, object);
    else
        for_each_object(objects, retry_missed);
}

static void forget_locations(struct objects *objects, struct object *object)
{
    objects_take_unnamed(objects, object);
    object->missed = NULL;
    object->symbol = NULL;
}

void objects_clear_locations(struct objects *objects)
{
    for_each_object(objects, forget_locations);
    locations_clear(&objects->locations);
}

void objects_free(struct objects *objects)
{
    for_each_object(objects, objects_remove);
    locations_clear(&objects->locations);
}

/* The binaries that are mapped, and the work that each is waiting for. */
#pragma once

#include "locations.h"

/* In order of urgency. */
enum chore {
    CHORE_OPEN,  /* while the file is still there */
    CHORE_LOAD,  /* its symbols, before someone rewrites it */
    CHORE_CLOSE, /* nothing maps it any more */
    CHORE_NONE,
    CHORE_COUNT
};

/* A file that a helper holds open. */
struct held_file {
    unsigned helper; /* counts the helpers that were started; 0 for none */
    int handle;
};

struct object {
    struct origin origin;
    struct content content;
    size_t references;
    struct held_file held;
    bool opened;   /* or it was tried */
    bool load_now; /* whether or not a sample needs it */
    bool nameless; /* its symbols cannot be had */
    bool shared;   /* it is in the table */

    const struct symbol *symbol; /* for its locations that have no name; made on first use */
    struct location *unnamed;    /* not looked up yet */
    struct location *missed;     /* found no name, but may later */

    enum chore chore;
    struct object *prev, *next; /* among those with the same chore */
    struct object *prev_unnamed, *next_unnamed;
    UT_hash_handle hh;
    char path[];
};

struct objects {
    struct budget budget;
    struct locations locations;
    struct object *table; /* the files that further mappings may share */
    struct object *chores[CHORE_COUNT];
    struct object *with_unnamed;
    uint64_t serial;
};

/* Takes a reference to the object, which may be new. NULL when the budget is spent. */
struct object *objects_get(struct objects *objects, const struct origin *origin, const char *path);
/* Drops a reference. Takes NULL. The object stays until objects_remove. */
void objects_put(struct objects *objects, struct object *object);
/* Call it after a change to `opened`, `load_now` or `nameless`. */
void objects_update(struct objects *objects, struct object *object);
void objects_remove(struct objects *objects, struct object *object);
/* The object with the most urgent chore, or NULL. */
struct object *objects_next_chore(const struct objects *objects);
/* Package managers replace a file by renaming another; builds and cp write over it. */
bool object_may_be_rewritten(const struct object *object);

/* NULL when the budget is spent. */
struct location *objects_locate(struct objects *objects, struct object *object, uint64_t offset);
/* Hands over the object's list of locations that were not looked up yet. */
struct location *objects_take_unnamed(struct objects *objects, struct object *object);
/* Asks again for the names that it missed. NULL means every object. */
void objects_retry_missed(struct objects *objects, struct object *object);
void objects_clear_locations(struct objects *objects);
void objects_free(struct objects *objects);

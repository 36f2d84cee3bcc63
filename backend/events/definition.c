/*
 * A fleet of targets is counted by a few names. Events with one name, encoding and owner share
 * their spec and rows, which saves a quarter of their memory and keeps those rows in the cache.
 */
#include "model.h"

#include <errno.h>

struct definition {
    struct spec *spec; /* NULL if the name did not resolve */
    struct rows rows;
    unsigned references;
    UT_hash_handle hh;
    char key[]; /* UID/NAME */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The latest for each key. Each mkdir resolves its name anew, so none is ever out of date. */
static struct definition *latest;

static void unlist(struct definition *definition)
{
    if (definition && HASH_ADDED(definition)) {
        HASH_DELETE(hh, latest, definition);
        definition->hh.tbl = NULL;
    }
}

/* Takes over the event's spec. */
static int define(const struct event *event, const char *key, struct definition **out)
{
    size_t key_size = strlen(key) + 1;
    struct definition *definition = calloc(1, sizeof *definition + key_size);
    int result = definition ? rows_make(event, &definition->rows) : -ENOMEM;
    if (result) {
        free(definition);
        return result;
    }
    definition->spec = event->spec;
    memcpy(definition->key, key, key_size);
    HASH_ADD_STR(latest, key, definition);
    *out = definition;
    return 0;
}

int definition_share(struct event *event)
{
    SCOPED_TEXT text = {0};
    text_printf(&text, "%u/%s", event->owner.uid, event->name);
    const char *key = text_string(&text);
    if (text.error)
        return text.error;
    struct definition *definition = NULL;
    int result = 0;
    pthread_mutex_lock(&lock);
    HASH_FIND_STR(latest, key, definition);
    if (definition && spec_equals(definition->spec, event->spec)) {
        spec_free(event->spec);
    } else {
        unlist(definition);
        result = define(event, key, &definition);
    }
    if (!result) {
        definition->references++;
        event->definition = definition;
        event->rows = definition->rows;
        event->spec = definition->spec;
        if (event->counter.spec)
            event->counter.spec = definition->spec;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

void definition_release(struct event *event)
{
    struct definition *definition = event->definition;
    if (!definition) {
        spec_free(event->spec);
        return;
    }
    pthread_mutex_lock(&lock);
    bool unused = --definition->references == 0;
    if (unused)
        unlist(definition);
    pthread_mutex_unlock(&lock);
    if (unused) {
        spec_free(definition->spec);
        free(definition->rows.each);
        free(definition);
    }
}

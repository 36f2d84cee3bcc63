#include "locations.h"

#include "escape.h"

#include <stdio.h>

static unsigned hash_place(const struct place *place)
{
    return hash_pair(place->content.inode ^ place->content.changed_ns, place->offset);
}

static void add_name(struct text *out, const char *name)
{
    char cut[NAME_LIMIT + sizeof "..."];
    if (strlen(name) > NAME_LIMIT) {
        (void)snprintf(cut, sizeof cut, "%.*s...", NAME_LIMIT, name);
        name = cut;
    }
    escape_field(out, *name ? name : "-");
}

const struct symbol *locations_symbol(struct locations *locations, const char *name,
                                      const char *object)
{
    SCOPED_TEXT text = {0};
    add_name(&text, name);
    size_t name_length = text.length;
    text_add_char(&text, '\t');
    add_name(&text, object);
    if (text.error)
        return NULL;

    struct symbol *symbol = NULL;
    HASH_FIND(hh, locations->symbols, text.data, (unsigned)text.length, symbol);
    if (symbol)
        return symbol;
    symbol = budget_alloc(&locations->budget, sizeof *symbol + text.length);
    if (!symbol)
        return NULL;
    symbol->name_length = name_length;
    symbol->length = text.length;
    memcpy(symbol->text, text.data, text.length);
    HASH_ADD_KEYPTR(hh, locations->symbols, symbol->text, (unsigned)symbol->length, symbol);
    if (HASH_ADDED(symbol))
        return symbol;
    budget_free(&locations->budget, symbol, sizeof *symbol + text.length);
    return NULL;
}

struct location *locations_find(const struct locations *locations, const struct place *place)
{
    struct location *location = NULL;
    unsigned hash = hash_place(place);
    HASH_FIND_BYHASHVALUE(hh, locations->table, place, sizeof *place, hash, location);
    return location;
}

struct location *locations_add(struct locations *locations, const struct place *place,
                               const struct symbol *object)
{
    struct location *location = object ? budget_alloc(&locations->budget, sizeof *location) : NULL;
    if (!location)
        return NULL;
    location->place = *place;
    location->symbol = object;
    location->symbol_offset = place->offset;
    unsigned hash = hash_place(place);
    HASH_ADD_BYHASHVALUE(hh, locations->table, place, sizeof *place, hash, location);
    if (HASH_ADDED(location)) {
        hash_keep_sparse(location->hh.tbl);
        return location;
    }
    budget_free(&locations->budget, location, sizeof *location);
    return NULL;
}

struct location *locations_of_process(struct locations *locations,
                                      const char name[PROCESS_NAME_SIZE])
{
    /* The name itself is the key, on a device that no file is on. */
    struct place place = {.content.device = UINT64_MAX};
    memcpy(&place.content.inode, name, sizeof place.content.inode);
    memcpy(&place.offset, name + sizeof place.content.inode, sizeof place.offset);
    struct location *location = locations_find(locations, &place);
    if (!location)
        location = locations_add(locations, &place, locations_symbol(locations, name, "process"));
    if (location)
        location->named = true;
    return location;
}

void locations_clear(struct locations *locations)
{
    struct location *location = locations->table;
    HASH_CLEAR(hh, locations->table);
    for (struct location *next = NULL; location; location = next) {
        next = location->hh.next;
        budget_free(&locations->budget, location, sizeof *location);
    }
    struct symbol *symbol = locations->symbols;
    HASH_CLEAR(hh, locations->symbols);
    for (struct symbol *next = NULL; symbol; symbol = next) {
        next = symbol->hh.next;
        budget_free(&locations->budget, symbol, sizeof *symbol + symbol->length);
    }
}

/* Lists of strings that live as long as a request, and the small parsers that names share. */
#pragma once

#include "request.h"

#include <strings.h>

/* Starts as {0}. */
struct words {
    const char **items;
    size_t count;
    size_t capacity;
};

/* Keeps the pointer, not a copy. */
void words_add(struct request *request, struct words *words, const char *word);
void words_add_once(struct request *request, struct words *words, const char *word);
void words_add_all(struct request *request, struct words *words, const struct words *others);
/* Gives at least one word, and keeps empty ones, unless memory runs out. */
struct words words_split(struct request *request, const char *string, const char *separators);
/* The list's own spelling of the word, or NULL. Letter case is ignored. */
const char *words_find(const struct words *words, const char *word);
const char *words_join(struct request *request, const struct words *words, const char *separator);
/* For people: "a, b, c", cut short if it is very long, or "none". */
const char *words_list(struct request *request, const struct words *words);

/* A word of the form "key" or "key=value". */
struct term {
    const char *key;
    const char *value; /* NULL if there is no = */
};

struct term term_of(struct request *request, const char *word);
const char *trimmed(struct request *request, const char *string);
/* All digits, and no more than 64 bits. */
bool parse_digits(const char *digits, unsigned base, uint64_t *value);
/* Decimal, or hexadecimal after 0x. */
bool parse_number(const char *string, uint64_t *value);

static inline bool same_word(const char *left, const char *right)
{
    return strcasecmp(left, right) == 0;
}

static inline bool is_one_of(const char *word, const char *const *list, size_t count)
{
    while (count && !same_word(word, list[count - 1]))
        count--;
    return count > 0;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncasecmp(string, prefix, strlen(prefix)) == 0;
}

/* Whether the string has characters, and all of them are in `set`. */
static inline bool made_of(const char *string, const char *set)
{
    return *string && !string[strspn(string, set)];
}

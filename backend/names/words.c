#include "words.h"

#include <ctype.h>

enum {
    FIRST_CAPACITY = 4,
    LISTED_WORDS_LIMIT = 64
};

void words_add(struct request *request, struct words *words, const char *word)
{
    if (words->count == words->capacity) {
        size_t capacity = words->capacity ? 2 * words->capacity : FIRST_CAPACITY;
        const char **items = request_alloc(request, capacity * sizeof *items);
        if (!items)
            return;
        for (size_t i = 0; i < words->count; i++)
            items[i] = words->items[i];
        words->items = items;
        words->capacity = capacity;
    }
    words->items[words->count++] = word;
}

void words_add_once(struct request *request, struct words *words, const char *word)
{
    if (!words_find(words, word))
        words_add(request, words, word);
}

void words_add_all(struct request *request, struct words *words, const struct words *others)
{
    for (size_t i = 0; i < others->count; i++)
        words_add(request, words, others->items[i]);
}

struct words words_split(struct request *request, const char *string, const char *separators)
{
    struct words words = {0};
    for (;; string++) {
        size_t length = strcspn(string, separators);
        words_add(request, &words, string[length] ? request_copy(request, string, length) : string);
        string += length;
        if (!*string)
            return words;
    }
}

const char *words_find(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (same_word(words->items[i], word))
            return words->items[i];
    return NULL;
}

const char *words_join(struct request *request, const struct words *words, const char *separator)
{
    if (words->count == 1)
        return words->items[0];
    SCOPED_TEXT joined = {0};
    for (size_t i = 0; i < words->count; i++) {
        text_add(&joined, i ? separator : "");
        text_add(&joined, words->items[i]);
    }
    return request_keep(request, &joined);
}

const char *words_list(struct request *request, const struct words *words)
{
    if (words->count <= LISTED_WORDS_LIMIT)
        return words->count ? words_join(request, words, ", ") : "none";
    struct words first = {.items = words->items, .count = LISTED_WORDS_LIMIT};
    return say(request, "%s and %zu more", words_join(request, &first, ", "),
               words->count - first.count);
}

struct term term_of(struct request *request, const char *word)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return (struct term){.key = word};
    return (struct term){request_copy(request, word, (size_t)(equals - word)), equals + 1};
}

const char *trimmed(struct request *request, const char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1]))
        length--;
    return string[length] ? request_copy(request, string, length) : string;
}

bool parse_digits(const char *digits, unsigned base, uint64_t *value)
{
    static const char alphabet[] = "0123456789abcdef";
    *value = 0;
    for (const char *at = digits; *at; at++) {
        const char *digit = memchr(alphabet, tolower((unsigned char)*at), base);
        if (!digit || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit - alphabet, value))
            return false;
    }
    return *digits != '\0';
}

bool parse_number(const char *string, uint64_t *value)
{
    return starts_with(string, "0x") ? parse_digits(string + 2, 16, value)
                                     : parse_digits(string, 10, value);
}

/* A growing string. A failed allocation is remembered, so writers check once, at the end. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Starts as {0}. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
    size_t limit; /* growing past this fails with EDQUOT; 0 for no limit */
    int error;    /* 0, -ENOMEM or -EDQUOT */
};

/* Bytes that belong to something else. */
struct piece {
    const char *bytes;
    size_t length;
};

#define PIECE(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static inline struct piece text_piece(const struct text *text)
{
    return (struct piece){text->data ? text->data : "", text->length};
}

/* Frees the text when its variable leaves scope. */
#define SCOPED_TEXT __attribute__((cleanup(text_free))) struct text

void text_free(struct text *text);
/* Empties the text and forgets its error, but keeps its memory. */
void text_clear(struct text *text);
bool text_grow(struct text *text, size_t extra);

/* Makes room for `extra` more bytes and a terminator. */
static inline bool text_reserve(struct text *text, size_t extra)
{
    return text->capacity - text->length > extra || text_grow(text, extra);
}

static inline void text_add_bytes(struct text *text, const void *bytes, size_t length)
{
    if (length && text_reserve(text, length)) {
        memcpy(text->data + text->length, bytes, length);
        text->length += length;
    }
}

static inline void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_char(struct text *text, char character)
{
    text_add_bytes(text, &character, 1);
}

void text_add_decimal(struct text *text, uint64_t value);
/* With a leading 0x. */
void text_add_hex(struct text *text, uint64_t value);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Drops the byte order mark that an editor may have put first. */
void text_drop_bom(struct text *text);
/* Never NULL; valid until the next change. */
const char *text_string(struct text *text);
/* Appends a whole file, with `path` taken as openat takes it. Returns 0 or -errno. */
int text_read_file(struct text *text, int directory, const char *path);

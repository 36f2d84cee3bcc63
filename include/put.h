/*
 * For lines that are written by the thousand: text_room is asked once, and then each of these
 * writes with no check and returns where it ended.
 */
#pragma once

#include "text.h"

enum {
    DECIMAL_BYTES = 20,
    WIDE_DECIMAL_BYTES = 39
};

/* Where at most `size` more bytes can be put, or NULL. */
static inline char *text_room(struct text *text, size_t size)
{
    return text_reserve(text, size) ? text->data + text->length : NULL;
}

static inline void text_end_at(struct text *text, const char *end)
{
    text->length = (size_t)(end - text->data);
}

static inline char *put_piece(char *at, struct piece piece)
{
    return mempcpy(at, piece.bytes, piece.length);
}

#define PUT_LITERAL(at, literal) put_piece(at, (struct piece)PIECE(literal))

/* The last `count` decimal digits, with leading zeros. */
static inline char *put_digits(char *at, uint64_t value, size_t count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *end = at + count;
    for (; count >= 2; value /= 100)
        memcpy(at + (count -= 2), pairs + value % 100 * 2, 2);
    if (count)
        *at = (char)('0' + value % 10);
    return end;
}

static inline char *put_decimal(char *at, uint64_t value)
{
    /* clang-format off */
    static const uint64_t powers[] = {
        0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18, 1e19};
    /* clang-format on */
    /* 1233 / 4096 is just under log10(2). */
    size_t guess = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return put_digits(at, value, guess + (value >= powers[guess]));
}

char *put_wide_decimal(char *at, unsigned __int128 value);

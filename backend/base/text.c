#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 64,
    READ_SIZE = 4000
};

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

void text_clear(struct text *text)
{
    text->length = 0;
    text->error = 0;
}

bool text_grow(struct text *text, size_t extra)
{
    if (text->error)
        return false;
    size_t needed = text->length + extra + 1;
    if (text->limit && needed > text->limit) {
        text->error = -EDQUOT;
        return false;
    }
    size_t capacity = text->capacity ? 2 * text->capacity : FIRST_CAPACITY;
    if (capacity < needed)
        capacity = needed;
    if (text->limit && capacity > text->limit)
        capacity = text->limit;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->error = -ENOMEM;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

static size_t count_digits(uint64_t value)
{
    /* clang-format off */
    static const uint64_t powers[] = {
        0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18, 1e19};
    /* clang-format on */
    /* 1233 / 4096 is just under log10(2). */
    size_t guess = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + (value >= powers[guess]);
}

void text_add_digits(struct text *text, uint64_t value, size_t count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    if (!text_reserve(text, count))
        return;
    char *first = text->data + text->length;
    text->length += count;
    for (; count >= 2; value /= 100)
        memcpy(first + (count -= 2), pairs + value % 100 * 2, 2);
    if (count)
        *first = (char)('0' + value % 10);
}

static __attribute__((cold)) void add_wide_decimal(struct text *text, unsigned __int128 value)
{
    const uint64_t limb = 1e19;
    const size_t limb_digits = 19;
    unsigned __int128 high = value / limb;
    if (high >= limb)
        text_add_digits(text, (uint64_t)(high / limb), 1);
    text_add_digits(text, (uint64_t)(high % limb),
                    high >= limb ? limb_digits : count_digits((uint64_t)high));
    text_add_digits(text, (uint64_t)(value % limb), limb_digits);
}

void text_add_decimal(struct text *text, unsigned __int128 value)
{
    if (value > UINT64_MAX)
        add_wide_decimal(text, value);
    else
        text_add_digits(text, (uint64_t)value, count_digits((uint64_t)value));
}

void text_add_hex(struct text *text, uint64_t value)
{
    char digits[18];
    char *first = digits + sizeof digits;
    do {
        *--first = "0123456789abcdef"[value & 0xf];
        value >>= 4;
    } while (value);
    *--first = 'x';
    *--first = '0';
    text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    if (!text_reserve(text, 0))
        return;
    va_list again;
    va_copy(again, arguments);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->data + text->length, room, format, arguments);
    if (length < 0)
        text->error = -ENOMEM;
    else if ((size_t)length < room)
        text->length += (size_t)length;
    else if (text_reserve(text, (size_t)length))
        text->length +=
            (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    va_end(again);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(struct text *text)
{
    if (!text->data)
        return "";
    text->data[text->length] = '\0';
    return text->data;
}

int text_read_file(struct text *text, int directory, const char *path)
{
    /* O_NONBLOCK, so that a FIFO in place of the file cannot hold the caller. */
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return -errno;
    ssize_t got = 0;
    while (text_reserve(text, READ_SIZE) &&
           (got = read(fd, text->data + text->length, text->capacity - text->length - 1)) > 0)
        text->length += (size_t)got;
    int result = got < 0 ? -errno : text->error;
    close(fd);
    return result;
}

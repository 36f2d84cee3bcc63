#include "text.h"

#include "put.h"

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

char *put_wide_decimal(char *at, unsigned __int128 value)
{
    const uint64_t limb = 1e19;
    const size_t limb_digits = 19;
    if (value <= UINT64_MAX)
        return put_decimal(at, (uint64_t)value);
    unsigned __int128 high = value / limb;
    if (high >= limb)
        at = put_digits(put_decimal(at, (uint64_t)(high / limb)), (uint64_t)(high % limb),
                        limb_digits);
    else
        at = put_decimal(at, (uint64_t)high);
    return put_digits(at, (uint64_t)(value % limb), limb_digits);
}

void text_add_decimal(struct text *text, uint64_t value)
{
    char *at = text_room(text, DECIMAL_BYTES);
    if (at)
        text_end_at(text, put_decimal(at, value));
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

void text_drop_bom(struct text *text)
{
    static const struct piece mark = PIECE("\uFEFF");
    if (text->length >= mark.length && memcmp(text->data, mark.bytes, mark.length) == 0) {
        text->length -= mark.length;
        memmove(text->data, text->data + mark.length, text->length);
    }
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

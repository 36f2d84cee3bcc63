#include "protocol.h"

#include "helper.h"

#include <errno.h>

enum {
    PIECE_SIZE = 64 << 10
};

int bulk_send(int socket, const struct text *text)
{
    int result = helper_send(socket, &text->length, sizeof text->length, -1);
    for (size_t sent = 0; !result && sent < text->length; sent += PIECE_SIZE) {
        size_t left = text->length - sent;
        result = helper_send(socket, text->data + sent, left < PIECE_SIZE ? left : PIECE_SIZE, -1);
    }
    return result;
}

int bulk_receive(int socket, struct text *text, size_t limit)
{
    size_t length = 0;
    ssize_t got = helper_receive(socket, &length, sizeof length, NULL);
    if (got >= 0 && length > limit)
        return -EPROTO;
    if (got >= 0 && !text_reserve(text, length))
        return text->error;
    while (got >= 0 && text->length < length) {
        size_t left = length - text->length;
        got = helper_receive(socket, text->data + text->length, left, NULL);
        /* Short pieces would let a peer spin this out, one timeout for each. */
        if (got >= 0 && (size_t)got < left && got != PIECE_SIZE)
            got = -EPROTO;
        text->length += got > 0 ? (size_t)got : 0;
    }
    if (got < 0)
        text_clear(text);
    text_string(text);
    return got < 0 ? (int)got : 0;
}

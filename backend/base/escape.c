#include "escape.h"

#include <errno.h>
#include <jansson.h>
#include <unistr.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

/* Returns the length of the character at `string`, or a negative number for a bad byte. */
static int next_character(const char *string, ucs4_t *character)
{
    *character = (unsigned char)*string;
    return *character < 0x80 ? 1 : u8_strmbtouc(character, (const uint8_t *)string);
}

static bool is_control(ucs4_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0x2028 ||
           character == 0x2029 || character == 0xfffe || character == 0xffff;
}

/* How much of the string's start is the same in every format. That is nearly always all of it. */
static size_t plain_length(const char *string)
{
    size_t length = 0;
    while (string[length] >= ' ' && string[length] <= '~' && string[length] != '\\' &&
           string[length] != '"')
        length++;
    return length;
}

static bool quote_if_plain(struct text *out, const char *string)
{
    size_t length = plain_length(string);
    if (string[length])
        return false;
    text_add_char(out, '"');
    text_add_bytes(out, string, length);
    text_add_char(out, '"');
    return true;
}

void escape_field(struct text *out, const char *string)
{
    size_t plain = plain_length(string);
    text_add_bytes(out, string, plain);
    for (string += plain; *string;) {
        ucs4_t character = 0;
        int length = next_character(string, &character);
        if (*string == '\\') {
            text_add(out, "\\\\");
        } else if (*string == '\t') {
            text_add(out, "\\t");
        } else if (*string == '\n') {
            text_add(out, "\\n");
        } else if (length < 0 || is_control(character)) {
            text_printf(out, "\\x%02x", (unsigned char)*string);
            length = 1;
        } else {
            text_add_bytes(out, string, (size_t)length);
        }
        string += length;
    }
}

/* A real U+FFFD is spelt out too, so that two different names never become the same. */
static void make_utf8(struct text *out, const char *string)
{
    while (*string) {
        ucs4_t character = 0;
        int length = next_character(string, &character);
        if (length < 0 || character == REPLACEMENT_CHARACTER) {
            text_printf(out, "\uFFFD%02x", (unsigned char)*string);
            length = 1;
        } else {
            text_add_bytes(out, string, (size_t)length);
        }
        string += length;
    }
}

static int add_json_piece(const char *piece, size_t length, void *out)
{
    text_add_bytes(out, piece, length);
    return 0;
}

void escape_json(struct text *out, const char *string)
{
    if (quote_if_plain(out, string))
        return;
    SCOPED_TEXT valid = {0};
    make_utf8(&valid, string);
    json_t *value = valid.error ? NULL : json_string(text_string(&valid));
    if (!value || json_dump_callback(value, add_json_piece, out, JSON_ENCODE_ANY))
        out->error = -ENOMEM;
    json_decref(value);
}

void escape_prometheus(struct text *out, const char *string)
{
    if (quote_if_plain(out, string))
        return;
    SCOPED_TEXT valid = {0};
    make_utf8(&valid, string);
    if (valid.error)
        out->error = valid.error;
    text_add_char(out, '"');
    for (const char *at = text_string(&valid); *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            text_add_char(out, '\\');
        text_add_bytes(out, *at == '\n' ? "n" : at, 1);
    }
    text_add_char(out, '"');
}

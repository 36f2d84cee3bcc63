#include "field.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    WORD_BITS = 64
};

static bool parse_bit(const char **at, unsigned long *bit)
{
    if (!isdigit((unsigned char)**at))
        return false;
    char *end = NULL;
    *bit = strtoul(*at, &end, 10);
    *at = end;
    return *bit < WORD_BITS;
}

bool field_parse(const char *format, struct field *out)
{
    if (strncasecmp(format, "config", strlen("config")) != 0)
        return false;
    const char *at = format + strlen("config");
    *out = (struct field){0};
    if (*at == '1' || *at == '2')
        out->word = (unsigned)(*at++ - '0');
    if (!*at)
        out->bits = UINT64_MAX;
    for (char separator = ':'; *at == separator; separator = ',') {
        unsigned long first = 0;
        at++;
        if (!parse_bit(&at, &first))
            return false;
        unsigned long last = first;
        if (*at == '-') {
            at++;
            if (!parse_bit(&at, &last) || last < first)
                return false;
        }
        out->bits |= (UINT64_MAX >> (WORD_BITS - 1 - last)) & (UINT64_MAX << first);
    }
    return !*at;
}

uint64_t field_largest_value(const struct field *field)
{
    return UINT64_MAX >> (WORD_BITS - __builtin_popcountll(field->bits));
}

static uint64_t spread(const struct field *field, uint64_t value)
{
    uint64_t bits = 0;
    for (uint64_t left = field->bits; left; left &= left - 1, value >>= 1)
        if (value & 1)
            bits |= left & -left;
    return bits;
}

void field_store(const struct field *field, uint64_t value, struct perf_event_attr *attr)
{
    __u64 *words[] = {&attr->config, &attr->config1, &attr->config2};
    *words[field->word] |= spread(field, value);
}

uint64_t field_bits_in(const struct field *field, const struct perf_event_attr *attr)
{
    const __u64 words[] = {attr->config, attr->config1, attr->config2};
    return words[field->word] & field->bits;
}

bool field_clashes(const struct field *one, uint64_t one_value, const struct field *other,
                   uint64_t other_value)
{
    uint64_t shared = one->word == other->word ? one->bits & other->bits : 0;
    uint64_t first = spread(one, one_value) & shared;
    uint64_t second = spread(other, other_value) & shared;
    return first && second && first != second;
}

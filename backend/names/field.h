/* A field of a sysfs PMU: the bits of a config word that a file in format/ names. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

struct field {
    unsigned word; /* 0 for config, 1 for config1, 2 for config2 */
    uint64_t bits;
};

/* Reads "config:0-7,32-35". A word's name alone means all of its bits. */
bool field_parse(const char *format, struct field *out);
uint64_t field_largest_value(const struct field *field);
/* Spreads a value that fits over the field's bits, lowest first, and ORs it in. */
void field_store(const struct field *field, uint64_t value, struct perf_event_attr *attr);
/* Those of the field's bits that are set, in their places. */
uint64_t field_bits_in(const struct field *field, const struct perf_event_attr *attr);
/* Whether two fields that overlap want different things there. A 0 leaves the bits to the other. */
bool field_clashes(const struct field *one, uint64_t one_value, const struct field *other,
                   uint64_t other_value);

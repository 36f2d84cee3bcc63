/* One line of values: a member of an event, or one of its parts. */
#pragma once

#include "../events/sweep.h"

/* GROUP/MEMBER, or the event's name. Unescaped. */
const char *row_name(const struct event *event, size_t member, struct text *scratch);
/* NULL for a name that did not resolve. */
const char *row_mode(const struct event *event, size_t member);
/* NULL for plain events. */
const char *row_unit(const struct event *event, size_t member);

/* Times the unit scale, if the member has one. */
void write_in_units(const struct event *event, size_t member, unsigned __int128 scaled,
                    struct text *out);
/* count, scaled, enabled_ns and running_ns, each after its own prefix. */
void write_numbers(const struct event *event, size_t member, const struct value *value,
                   const char *const prefixes[4], const char *missing, struct text *out);
/* `name value` lines, or -errno if the group has no values. */
int write_group_ratios(const struct event *event, struct text *out);

#include "row.h"

const char *row_name(const struct event *event, size_t member, struct text *scratch)
{
    if (!event->spec || !event->spec->group || member == WHOLE_GROUP)
        return event->name;
    scratch->length = 0;
    text_add(scratch, event->name);
    text_add_char(scratch, '/');
    text_add(scratch, event->spec->members[member].name);
    return text_string(scratch);
}

const char *row_mode(const struct event *event, size_t member)
{
    return event->spec ? spec_member_mode(event->spec, member) : NULL;
}

const char *row_unit(const struct event *event, size_t member)
{
    return event->spec ? event->spec->members[member].unit : NULL;
}

void write_in_units(const struct event *event, size_t member, unsigned __int128 scaled,
                    struct text *out)
{
    double scale = event->spec->members[member].scale;
    if (scale == 1) {
        text_add_decimal(out, scaled);
        return;
    }
    /* Never an exponent, which shell arithmetic and sort -n misread. */
    text_printf(out, "%.12Lf", (long double)scaled * scale);
    while (!out->error && out->data[out->length - 1] == '0' && out->data[out->length - 2] != '.')
        out->length--;
}

void write_numbers(const struct event *event, size_t member, const struct value *value,
                   const char *const prefixes[4], const char *missing, struct text *out)
{
    const struct reading *sum = &value->total.sum;
    const uint64_t numbers[] = {sum->count, 0, sum->enabled_ns, sum->running_ns};
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++) {
        text_add(out, prefixes[i]);
        if (i < 2 ? value->error != 0 : !value->has_times)
            text_add(out, missing);
        else if (i == 1)
            write_in_units(event, member, value->total.scaled, out);
        else
            text_add_decimal(out, numbers[i]);
    }
}

int write_group_ratios(const struct event *event, struct text *out)
{
    uint64_t counts[GROUP_MEMBER_LIMIT] = {0};
    for (size_t member = 0; member < event_member_end(event); member++) {
        struct value value = event_value(event, member);
        if (value.error)
            return value.error;
        counts[member] = value.total.sum.count;
    }
    spec_write_ratios(event->spec, counts, out);
    return 0;
}

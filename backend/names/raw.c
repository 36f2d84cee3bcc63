#include "raw.h"

#include "pmus.h"

#include <inttypes.h>

int raw_parse(struct request *request, const char *word, uint64_t *code)
{
    if (!starts_with(word, "r"))
        return NOT_FOUND;
    const char *digits = word + (starts_with(word, "r0x") ? strlen("r0x") : 1);
    if (!made_of(digits, "0123456789abcdefABCDEF"))
        return NOT_FOUND;
    if (parse_digits(digits, 16, code))
        return 0;
    return REFUSE(request, .cause = "bad-value",
                  .why = say(request, "The raw code %s does not fit in 64 bits.", word),
                  .fix = "give at most 16 hexadecimal digits");
}

int raw_encode(struct request *request, struct event *event, const struct perf_event_attr *attr)
{
    struct words types = pmus_core_types(request);
    if (types.count)
        NOTE(request, .cause = "hybrid-raw",
             .why = "This code is counted on every core type and summed, but it may mean a "
                    "different event on each.",
             .evidence = say(request, "core types: %s", words_list(request, &types)),
             .fix = say(request, "read `parts` for each type, or pick one: %s::r%" PRIx64,
                        types.items[0], (uint64_t)attr->config));
    return pmus_encode_on_cores(request, event, &types, attr);
}

int raw_resolve(struct request *request, const char *name, struct event *event)
{
    struct words words = words_split(request, name, ":.");
    uint64_t code = 0;
    int result = words.count ? raw_parse(request, words.items[0], &code) : NOT_FOUND;
    if (!result)
        result = modifiers_take_rest(request, &event->modifiers, &words, 1);
    if (result)
        return result;
    event->resolved = say(request, "r%" PRIx64, code);
    return raw_encode(request, event,
                      &(struct perf_event_attr){.type = PERF_TYPE_RAW, .config = code});
}

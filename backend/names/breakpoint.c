#include "breakpoint.h"

#include <ctype.h>
#include <inttypes.h>
#include <linux/hw_breakpoint.h>

static int refuse(struct request *request, const char *why)
{
    return REFUSE(request, .cause = "bad-value", .why = why,
                  .fix = "write mem:0xADDRESS, then :r, :w, :rw or :x, then :len=1, 2, 4 or 8 if "
                         "you need it");
}

static int take_address(struct request *request, const char *word, struct perf_event_attr *attr)
{
    uint64_t address = 0;
    /* nm prints 0000000000404040, which as a decimal number would be some other address. */
    if (word[0] == '0' && isdigit((unsigned char)word[1]))
        return refuse(request, say(request, "The address %s needs 0x in front.", word));
    if (!parse_number(word, &address))
        return refuse(request, say(request, "'%s' is not an address of at most 64 bits.", word));
    attr->bp_addr = address;
    return 0;
}

static int take_length(struct request *request, const char *value, struct perf_event_attr *attr)
{
    uint64_t length = 0;
    if (!value || !parse_number(value, &length) || !length || length > HW_BREAKPOINT_LEN_8 ||
        (length & (length - 1)))
        return refuse(request, "A breakpoint covers 1, 2, 4 or 8 bytes.");
    if (attr->bp_len && attr->bp_len != length)
        return refuse(request, ":len is given twice, with different values.");
    attr->bp_len = length;
    return 0;
}

static int take_word(struct request *request, const char *word, struct perf_event_attr *attr,
                     struct modifiers *modifiers)
{
    if (made_of(word, "rwx")) {
        attr->bp_type |= (strchr(word, 'r') ? HW_BREAKPOINT_R : 0U) |
                         (strchr(word, 'w') ? HW_BREAKPOINT_W : 0U) |
                         (strchr(word, 'x') ? HW_BREAKPOINT_X : 0U);
        return 0;
    }
    struct term term = term_of(request, word);
    if (same_word(term.key, "len"))
        return take_length(request, term.value, attr);
    if (made_of(word, "rwxRWX"))
        return REFUSE(request, .cause = "unsupported-modifier",
                      .why = "One-letter modifiers are lower case only.",
                      .fix = "write the access as :r, :w, :rw or :x");
    int result = modifiers_take(request, modifiers, word);
    if (result != NOT_FOUND)
        return result;
    struct words own = words_split(request, "r w rw x len", " ");
    return modifiers_refuse(request, word, &own);
}

static uint64_t default_length(const struct perf_event_attr *attr)
{
    if (attr->bp_type == HW_BREAKPOINT_X)
        return sizeof(long);
    /* perf's 4 bytes, or as many as the address is aligned for. */
    uint64_t length = HW_BREAKPOINT_LEN_4;
    while (attr->bp_addr & (length - 1))
        length /= 2;
    return length;
}

int breakpoint_resolve(struct request *request, const char *name, struct event *event)
{
    if (!starts_with(name, "mem:"))
        return NOT_FOUND;
    struct words words = words_split(request, name + strlen("mem:"), ":");
    struct perf_event_attr attr = {.type = PERF_TYPE_BREAKPOINT};
    int result = take_address(request, words.count ? words.items[0] : "", &attr);
    for (size_t i = 1; i < words.count && !result; i++)
        result = take_word(request, words.items[i], &attr, &event->modifiers);
    if (result)
        return result;
    if ((attr.bp_type & HW_BREAKPOINT_X) && (attr.bp_type & HW_BREAKPOINT_RW))
        return refuse(request, "A breakpoint watches either data or execution, not both.");
    if (!attr.bp_type)
        attr.bp_type = HW_BREAKPOINT_RW;
    if (!attr.bp_len)
        attr.bp_len = default_length(&attr);

    static const char *const accesses[] = {[HW_BREAKPOINT_R] = "r",
                                           [HW_BREAKPOINT_W] = "w",
                                           [HW_BREAKPOINT_RW] = "rw",
                                           [HW_BREAKPOINT_X] = "x"};
    event->resolved = say(request, "mem:0x%" PRIx64 ":%s:len=%" PRIu64, (uint64_t)attr.bp_addr,
                          accesses[attr.bp_type], (uint64_t)attr.bp_len);
    return event_encode(request, event, &attr);
}

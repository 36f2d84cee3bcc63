#include "modifiers.h"

#include "nearest.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    HIGHEST_PRECISION = 3
};

/* One whose `most` is 1 is a switch, and needs no value. */
static const struct {
    const char *name;
    uint64_t least;
    uint64_t most;
} known[MODIFIER_COUNT] = {
    [MODIFIER_USER] = {"u", 0, 1},
    [MODIFIER_KERNEL] = {"k", 0, 1},
    [MODIFIER_HYPERVISOR] = {"h", 0, 1},
    [MODIFIER_GUEST] = {"mg", 0, 1},
    [MODIFIER_HOST] = {"mh", 0, 1},
    [MODIFIER_PRECISE] = {"precise", 0, HIGHEST_PRECISION},
    [MODIFIER_HARDWARE_SAMPLING] = {"hw_smpl", 0, 1},
    /* The kernel refuses a period with its top bit set. */
    [MODIFIER_PERIOD] = {"period", 1, INT64_MAX},
    [MODIFIER_FREQUENCY] = {"freq", 1, INT64_MAX},
    [MODIFIER_STACK] = {"stack", 0, 1},
    [MODIFIER_ADDRESS] = {"addr", 0, 1},
    [MODIFIER_PINNED] = {"pinned", 0, 1},
    [MODIFIER_EXCLUSIVE] = {"excl", 0, 1},
};

static const char *const of_the_whole[] = {"onexec", "stopped", "nofork", "tag"};

/* perf's upper-case letters that have a counterpart. */
static const struct {
    char letter;
    const char *instead;
} perf_letters[] = {
    {'H', ":mh"}, {'G', ":mg"}, {'D', ":pinned"}, {'P', ":pp"}, {'U', ":u"}, {'K', ":k"},
};

static int refuse(struct request *request, const char *why, const char *fix)
{
    return REFUSE(request, .cause = "unsupported-modifier", .why = why, .fix = fix);
}

static int set(struct request *request, struct modifiers *modifiers, enum modifier which,
               uint64_t value)
{
    const char *name = known[which].name;
    if (value < known[which].least || value > known[which].most)
        return refuse(request, say(request, "%" PRIu64 " is out of range for :%s.", value, name),
                      say(request, "give :%s a value from %" PRIu64 " to %" PRIu64, name,
                          known[which].least, known[which].most));
    if (modifiers->given[which] && modifiers->values[which] != value)
        return refuse(request, say(request, ":%s is given twice, with different values.", name),
                      "keep one of them");
    modifiers->given[which] = true;
    modifiers->values[which] = value;
    return 0;
}

static bool is_letter_cluster(const char *word)
{
    return made_of(word, "ukhp");
}

static int take_letters(struct request *request, struct modifiers *modifiers, const char *word)
{
    uint64_t precision = 0;
    int result = 0;
    for (const char *letter = word; *letter && !result; letter++) {
        if (*letter == 'p')
            precision++;
        else if (*letter == 'h')
            result = set(request, modifiers, MODIFIER_HYPERVISOR, 1);
        else
            result = set(request, modifiers, *letter == 'u' ? MODIFIER_USER : MODIFIER_KERNEL, 1);
    }
    return result || !precision ? result : set(request, modifiers, MODIFIER_PRECISE, precision);
}

static bool has_upper_case_letter(const char *key)
{
    if (key[0] && !key[1])
        return isupper((unsigned char)key[0]);
    return made_of(key, "ukhpUKHPGID") && !is_letter_cluster(key);
}

static int refuse_upper_case(struct request *request, const char *word)
{
    const char *fix = "write libpfm4's modifiers in lower case; perf's :I, :S and :W have no "
                      "counterpart";
    for (size_t i = 0; i < ARRAY_LENGTH(perf_letters); i++)
        if (strchr(word, perf_letters[i].letter))
            fix = say(request, "write %s for :%c", perf_letters[i].instead, perf_letters[i].letter);
    return refuse(request,
                  say(request,
                      ":%s is refused: one-letter modifiers are lower case only, because perf and "
                      "libpfm4 read the upper-case ones differently.",
                      word),
                  fix);
}

static int take_value(struct request *request, struct modifiers *modifiers, enum modifier which,
                      const char *value)
{
    const char *name = known[which].name;
    bool is_switch = known[which].most == 1;
    uint64_t number = 0;
    if (is_switch && (!value || same_word(value, "y") || same_word(value, "t")))
        number = 1;
    else if (is_switch && (same_word(value, "n") || same_word(value, "f")))
        number = 0;
    else if (!value || !parse_number(value, &number))
        return refuse(request, say(request, ":%s needs a whole number that fits in 64 bits.", name),
                      say(request, "write :%s=N, with N in decimal or after 0x", name));
    return set(request, modifiers, which, number);
}

static enum modifier find(const char *key)
{
    enum modifier which = 0;
    while (which < MODIFIER_COUNT && !same_word(known[which].name, key))
        which++;
    return which;
}

int modifiers_take(struct request *request, struct modifiers *modifiers, const char *word)
{
    if (is_letter_cluster(word))
        return take_letters(request, modifiers, word);
    struct term term = term_of(request, word);
    if (has_upper_case_letter(term.key))
        return refuse_upper_case(request, term.key);
    if (same_word(term.key, "cpu"))
        return refuse(request, "libpfm4's :cpu= is refused, because the directory picks the CPU.",
                      "drop it, and make the event in /pmu/cpu/N/");
    enum modifier which = find(term.key);
    return which == MODIFIER_COUNT ? NOT_FOUND : take_value(request, modifiers, which, term.value);
}

bool modifiers_recognise(struct request *request, const char *word)
{
    const char *key = term_of(request, word).key;
    return is_letter_cluster(word) || has_upper_case_letter(key) || same_word(key, "cpu") ||
           find(key) != MODIFIER_COUNT;
}

int modifiers_take_rest(struct request *request, struct modifiers *modifiers,
                        const struct words *words, size_t first)
{
    for (size_t i = first; i < words->count; i++) {
        int result = modifiers_take(request, modifiers, words->items[i]);
        if (result == NOT_FOUND)
            return modifiers_refuse(request, words->items[i], &(struct words){0});
        if (result)
            return result;
    }
    return 0;
}

void modifiers_add_names(struct request *request, struct words *names)
{
    static const char *const precisions[] = {"p", "pp", "ppp"};
    for (size_t i = 0; i < MODIFIER_COUNT; i++)
        words_add(request, names, known[i].name);
    for (size_t i = 0; i < ARRAY_LENGTH(precisions); i++)
        words_add(request, names, precisions[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(of_the_whole); i++)
        words_add(request, names, of_the_whole[i]);
}

bool modifiers_is_of_the_whole(const char *key)
{
    return is_one_of(key, of_the_whole, ARRAY_LENGTH(of_the_whole));
}

int modifiers_refuse(struct request *request, const char *word, const struct words *own)
{
    if (!*word)
        return refuse(request, "The name has a separator with nothing after it.", "remove it");
    /* After a colon it would have been taken out of the name by now. */
    if (modifiers_is_of_the_whole(term_of(request, word).key))
        return refuse(request, say(request, "'%s' must follow a colon.", word),
                      say(request, "write :%s", word));
    struct words names = {0};
    words_add_all(request, &names, own);
    modifiers_add_names(request, &names);
    return refuse(request, say(request, "This event has no modifier '%s'.", word),
                  say(request, "%sIts modifiers are %s",
                      suggest(request, &names, term_of(request, word).key),
                      words_list(request, &names)));
}

bool modifiers_give_mode(const struct modifiers *modifiers)
{
    return modifiers->given[MODIFIER_USER] || modifiers->given[MODIFIER_KERNEL] ||
           modifiers->given[MODIFIER_HYPERVISOR];
}

static bool give_side(const struct modifiers *modifiers)
{
    return modifiers->given[MODIFIER_GUEST] || modifiers->given[MODIFIER_HOST];
}

int modifiers_check(struct request *request, const struct modifiers *modifiers)
{
    const uint64_t *values = modifiers->values;
    if (modifiers_give_mode(modifiers) && !values[MODIFIER_USER] && !values[MODIFIER_KERNEL])
        return refuse(request, "The name excludes both user and kernel mode.",
                      "name the modes to count: :u, :k or :uk");
    if (give_side(modifiers) && !values[MODIFIER_GUEST] && !values[MODIFIER_HOST])
        return refuse(request, "The name excludes both the host and its guests.",
                      "name the side to count: :mh, :mg or both");
    if (values[MODIFIER_PERIOD] && values[MODIFIER_FREQUENCY])
        return refuse(request, "An event samples by :period or by :freq, and the name has both.",
                      "keep one of them");
    if ((values[MODIFIER_STACK] || values[MODIFIER_ADDRESS]) && !values[MODIFIER_PERIOD] &&
        !values[MODIFIER_FREQUENCY])
        return refuse(request,
                      ":stack and :addr are parts of a sample, and this event only counts.",
                      "add :freq=999 or :period=N");
    return 0;
}

void modifiers_apply(const struct modifiers *modifiers, struct perf_event_attr *attr)
{
    const uint64_t *values = modifiers->values;
    if (modifiers_give_mode(modifiers)) {
        attr->exclude_user = !values[MODIFIER_USER];
        attr->exclude_kernel = !values[MODIFIER_KERNEL];
        /* :uk sets no exclude bit at all, so that every PMU takes it. */
        attr->exclude_hv =
            !values[MODIFIER_HYPERVISOR] && (attr->exclude_user || attr->exclude_kernel);
    }
    if (give_side(modifiers)) {
        attr->exclude_guest = !values[MODIFIER_GUEST];
        attr->exclude_host = !values[MODIFIER_HOST];
    }
    enum modifier precision =
        modifiers->given[MODIFIER_PRECISE] ? MODIFIER_PRECISE : MODIFIER_HARDWARE_SAMPLING;
    attr->precise_ip = values[precision] & HIGHEST_PRECISION;
    attr->freq = values[MODIFIER_FREQUENCY] != 0;
    attr->sample_period = values[attr->freq ? MODIFIER_FREQUENCY : MODIFIER_PERIOD];
    attr->pinned = values[MODIFIER_PINNED] != 0;
    attr->exclusive = values[MODIFIER_EXCLUSIVE] != 0;
    if (values[MODIFIER_STACK])
        attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
    if (values[MODIFIER_ADDRESS])
        attr->sample_type |= PERF_SAMPLE_ADDR;
}

const char *modifiers_append(struct request *request, const char *name,
                             const struct modifiers *modifiers)
{
    for (size_t i = 0; i < MODIFIER_COUNT; i++) {
        if (known[i].most == 1 && modifiers->values[i])
            name = say(request, "%s:%s", name, known[i].name);
        else if (modifiers->given[i])
            name = say(request, "%s:%s=%" PRIu64, name, known[i].name, modifiers->values[i]);
    }
    return name;
}

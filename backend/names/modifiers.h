/* The modifiers that every kind of event takes. */
#pragma once

#include "words.h"

enum modifier {
    MODIFIER_USER,
    MODIFIER_KERNEL,
    MODIFIER_HYPERVISOR,
    MODIFIER_GUEST,
    MODIFIER_HOST,
    MODIFIER_PRECISE,
    MODIFIER_HARDWARE_SAMPLING,
    MODIFIER_PERIOD,
    MODIFIER_FREQUENCY,
    MODIFIER_STACK,
    MODIFIER_ADDRESS,
    MODIFIER_PINNED,
    MODIFIER_EXCLUSIVE,
    MODIFIER_COUNT
};

struct modifiers {
    bool given[MODIFIER_COUNT];
    uint64_t values[MODIFIER_COUNT];
};

/* Takes one word, such as "upp" or "period=10". Returns 0, NOT_FOUND or -EINVAL. */
int modifiers_take(struct request *request, struct modifiers *modifiers, const char *word);
/* Takes the words from `first` on, and refuses any that is no modifier. */
int modifiers_take_rest(struct request *request, struct modifiers *modifiers,
                        const struct words *words, size_t first);
/* Whether modifiers_take would do other than return NOT_FOUND. */
bool modifiers_recognise(struct request *request, const char *word);
/* Whether it applies to a whole group, as :stopped does. */
bool modifiers_is_of_the_whole(const char *key);
/* Refuses a word as no modifier. `own` are those of the event itself. */
int modifiers_refuse(struct request *request, const char *word, const struct words *own);
void modifiers_add_names(struct request *request, struct words *names);

/* Refuses modifiers that contradict each other. */
int modifiers_check(struct request *request, const struct modifiers *modifiers);
bool modifiers_give_mode(const struct modifiers *modifiers);
void modifiers_apply(const struct modifiers *modifiers, struct perf_event_attr *attr);
/* `name` followed by the modifiers in their long form. */
const char *modifiers_append(struct request *request, const char *name,
                             const struct modifiers *modifiers);

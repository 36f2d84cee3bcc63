/*
 * Tries an event again with one thing changed. Each trial is made from a name, as mkdir would make
 * it, so that a name given as the fix is one that did open.
 */
#pragma once

#include "inquiry.h"

enum modifier_kind {
    MODIFIER_MODE = 1 << 0,
    MODIFIER_PRECISION = 1 << 1,
    MODIFIER_RATE = 1 << 2,
    MODIFIER_STACK = 1 << 3,
    MODIFIER_ANY_THREAD = 1 << 4,
    MODIFIER_GUEST = 1 << 5,
    MODIFIER_ADDRESS = 1 << 6,
    MODIFIER_SAMPLING = MODIFIER_PRECISION | MODIFIER_RATE | MODIFIER_STACK | MODIFIER_ADDRESS
};

struct change {
    unsigned drop; /* modifier kinds */
    char add[32];  /* with its colon */
};

enum trial {
    TRIAL_OPENED,
    TRIAL_REFUSED,
    TRIAL_NOT_RUN /* the name is good, but no kernel was asked */
};

enum trial experiment_try_name(const struct attempt *attempt, const char *name);

/*
 * Tries the inquiry's event with the change, in its group and then alone, and advises the name.
 * Returns whether it opened.
 */
bool experiment_try_change(const struct inquiry *inquiry, const struct change *change,
                           struct draft *draft);

/* Opens a dummy event. Returns 0 or -errno; the attempt has a prober. */
int experiment_try_dummy(const struct attempt *attempt, bool kernel_mode, bool on_self);

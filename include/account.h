/* What each user holds, against their quotas. Thread-safe. */
#pragma once

#include "credentials.h"
#include "text.h"

enum resource {
    RESOURCE_EVENTS,
    RESOURCE_DESCRIPTORS,
    RESOURCE_OPEN_FILES,
    RESOURCE_TEXT_BYTES,
    RESOURCE_SAMPLE_BYTES, /* ring buffers, kept samples, profiles and symbols */
    RESOURCE_COUNT
};

struct quota {
    const char *option; /* the mount option that sets it */
    const char *what;
    size_t limit;
};

/* Set before any account exists. */
extern struct quota quotas[RESOURCE_COUNT];

/* Likewise. A user may then hold at most half of those that the others have left. */
void accounts_share_descriptors(size_t count);

struct account;

/* One for root, which has no quotas, and one for each other uid. NULL when out of memory. */
struct account *account_of(const struct credentials *user);
/* Returns 0 or -EDQUOT. */
int account_charge(struct account *account, enum resource resource, size_t amount);
/* The same, with the quota raised by `grace`. */
int account_charge_beyond(struct account *account, enum resource resource, size_t amount,
                          size_t grace);
void account_refund(struct account *account, enum resource resource, size_t amount);
size_t account_used(struct account *account, enum resource resource);
size_t account_available(struct account *account, enum resource resource);

/* The text of the user's latest refusal. */
void account_set_refusal(struct account *account, const struct text *refusal);
void account_get_refusal(struct account *account, struct text *out);

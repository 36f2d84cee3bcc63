#pragma once

#include "account.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Seeded, so that a failure repeats. */
static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint64_t)((unsigned __int128)*state * limit >> 64);
}

static inline struct account *user_account(void)
{
    return account_of(&(struct credentials){.uid = 1000});
}

static inline void assert_all_refunded(void)
{
    assert_int_equal(account_used(user_account(), RESOURCE_SAMPLE_BYTES), 0);
}

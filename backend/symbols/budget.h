/* Memory that has a limit of its own and is charged to an account. Not thread-safe. */
#pragma once

#include "account.h"

struct budget {
    struct account *account;
    size_t limit;
    size_t used;
};

/* The most it may hold: no more than it leaves in the account, so that it starves no other. */
size_t budget_allowance(const struct budget *budget);
/* Returns 0 or -EDQUOT. */
int budget_charge(struct budget *budget, size_t size);
void budget_refund(struct budget *budget, size_t size);
/* Zeroed memory, or NULL. */
void *budget_alloc(struct budget *budget, size_t size);
/* Takes NULL. */
void budget_free(struct budget *budget, void *memory, size_t size);

#include "budget.h"

#include <errno.h>
#include <stdlib.h>

enum {
    BOOKKEEPING = 40 /* malloc's header, and a share of a hash table's buckets */
};

size_t budget_allowance(const struct budget *budget)
{
    size_t half = (budget->used + account_available(budget->account, RESOURCE_SAMPLE_BYTES)) / 2;
    return half < budget->limit ? half : budget->limit;
}

int budget_charge(struct budget *budget, size_t size)
{
    if (budget->used + size > budget_allowance(budget) ||
        account_charge(budget->account, RESOURCE_SAMPLE_BYTES, size))
        return -EDQUOT;
    budget->used += size;
    return 0;
}

void budget_refund(struct budget *budget, size_t size)
{
    account_refund(budget->account, RESOURCE_SAMPLE_BYTES, size);
    budget->used -= size;
}

void *budget_alloc(struct budget *budget, size_t size)
{
    if (budget_charge(budget, size + BOOKKEEPING))
        return NULL;
    void *memory = calloc(1, size);
    if (!memory)
        budget_refund(budget, size + BOOKKEEPING);
    return memory;
}

void budget_free(struct budget *budget, void *memory, size_t size)
{
    if (memory)
        budget_refund(budget, size + BOOKKEEPING);
    free(memory);
}

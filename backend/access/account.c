#include "account.h"

#include "hash.h"

#include <errno.h>
#include <pthread.h>

struct quota quotas[RESOURCE_COUNT] = {
    [RESOURCE_EVENTS] = {"max_events", "events", 4096},
    [RESOURCE_DESCRIPTORS] = {"max_descriptors", "descriptors", 16384},
    [RESOURCE_OPEN_FILES] = {"max_open_files", "open files", 8192},
    [RESOURCE_TEXT_BYTES] = {"max_text_bytes", "bytes of text in open files", 256 << 20},
    [RESOURCE_SAMPLE_BYTES] = {"max_sample_bytes", "bytes of sample memory", 256 << 20},
};

struct account {
    uid_t uid;
    size_t used[RESOURCE_COUNT];
    struct text refusal;
    UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct account root_account;
static struct account *accounts;
static size_t shared_descriptors = SIZE_MAX;
static size_t used_by_all[RESOURCE_COUNT];

void accounts_share_descriptors(size_t count)
{
    shared_descriptors = count;
}

struct account *account_of(const struct credentials *user)
{
    if (user->root)
        return &root_account;
    struct account *account = NULL;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, accounts, &user->uid, sizeof user->uid, account);
    if (!account && (account = calloc(1, sizeof *account))) {
        account->uid = user->uid;
        HASH_ADD(hh, accounts, uid, sizeof account->uid, account);
        if (!HASH_ADDED(account)) {
            free(account);
            account = NULL;
        }
    }
    pthread_mutex_unlock(&lock);
    return account;
}

static size_t available(const struct account *account, enum resource resource, size_t grace)
{
    size_t used = account->used[resource];
    if (account == &root_account)
        return SIZE_MAX / 2 - used;
    size_t limit = quotas[resource].limit + grace;
    if (resource == RESOURCE_DESCRIPTORS) {
        size_t others = used_by_all[resource] - used;
        size_t share = others < shared_descriptors ? (shared_descriptors - others) / 2 : 0;
        limit = share < limit ? share : limit;
    }
    return used < limit ? limit - used : 0;
}

int account_charge(struct account *account, enum resource resource, size_t amount)
{
    return account_charge_beyond(account, resource, amount, 0);
}

int account_charge_beyond(struct account *account, enum resource resource, size_t amount,
                          size_t grace)
{
    pthread_mutex_lock(&lock);
    bool fits = amount <= available(account, resource, grace);
    if (fits) {
        account->used[resource] += amount;
        used_by_all[resource] += amount;
    }
    pthread_mutex_unlock(&lock);
    return fits ? 0 : -EDQUOT;
}

void account_refund(struct account *account, enum resource resource, size_t amount)
{
    pthread_mutex_lock(&lock);
    account->used[resource] -= amount;
    used_by_all[resource] -= amount;
    pthread_mutex_unlock(&lock);
}

size_t account_used(struct account *account, enum resource resource)
{
    pthread_mutex_lock(&lock);
    size_t used = account->used[resource];
    pthread_mutex_unlock(&lock);
    return used;
}

size_t account_available(struct account *account, enum resource resource)
{
    pthread_mutex_lock(&lock);
    size_t left = available(account, resource, 0);
    pthread_mutex_unlock(&lock);
    return left;
}

void account_set_refusal(struct account *account, const struct text *refusal)
{
    pthread_mutex_lock(&lock);
    text_clear(&account->refusal);
    text_add_bytes(&account->refusal, refusal->data, refusal->length);
    if (refusal->error)
        account->refusal.error = refusal->error;
    pthread_mutex_unlock(&lock);
}

void account_get_refusal(struct account *account, struct text *out)
{
    pthread_mutex_lock(&lock);
    text_add_bytes(out, account->refusal.data, account->refusal.length);
    if (account->refusal.error)
        out->error = account->refusal.error;
    pthread_mutex_unlock(&lock);
}

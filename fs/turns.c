#include "turns.h"

#include "hash.h"
#include "options.h"

#include <linux/fuse.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    TURNS_FOR_A_USER = 16
};

struct kept_request {
    struct kept_request *prev;
    struct kept_request *next;
    size_t size;
    uint64_t words[];
};

/* In the table while they have slow requests. */
struct user {
    uid_t uid;
    unsigned turns;
    struct kept_request *kept;
    UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct user *users;
static atomic_uint all_turns;
static _Thread_local uid_t served_uid;
static _Thread_local struct user *served_user;

bool turns_defer(const struct fuse_buf *request)
{
    served_uid = ((const struct fuse_in_header *)request->mem)->uid;
    if (all_turns < TURNS_FOR_A_USER)
        return false;
    struct user *user = NULL;
    struct kept_request *kept = NULL;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, users, &served_uid, sizeof served_uid, user);
    if (user && user->turns >= TURNS_FOR_A_USER && (kept = malloc(sizeof *kept + request->size))) {
        kept->size = request->size;
        memcpy(kept->words, request->mem, request->size);
        DL_APPEND(user->kept, kept);
    }
    pthread_mutex_unlock(&lock);
    return kept != NULL;
}

/* NULL when out of memory; the request then goes uncounted. */
static struct user *obtain_user(uid_t uid)
{
    struct user *user = NULL;
    HASH_FIND(hh, users, &uid, sizeof uid, user);
    if (user || !(user = calloc(1, sizeof *user)))
        return user;
    user->uid = uid;
    HASH_ADD(hh, users, uid, sizeof uid, user);
    if (HASH_ADDED(user))
        return user;
    free(user);
    return NULL;
}

void turns_begin(void)
{
    /* The kernel's own requests, such as interrupts, come as uid 0 too. */
    if (!served_uid || !options.registry.shared)
        return;
    pthread_mutex_lock(&lock);
    served_user = obtain_user(served_uid);
    if (served_user) {
        served_user->turns++;
        all_turns++;
    }
    pthread_mutex_unlock(&lock);
}

void turns_end(struct fuse_session *session)
{
    struct user *user = served_user;
    if (!user)
        return;
    served_user = NULL;
    pthread_mutex_lock(&lock);
    while (user->kept) {
        struct kept_request *kept = user->kept;
        DL_DELETE(user->kept, kept);
        pthread_mutex_unlock(&lock);
        fuse_session_process_buf(session,
                                 &(struct fuse_buf){.mem = kept->words, .size = kept->size});
        free(kept);
        pthread_mutex_lock(&lock);
    }
    all_turns--;
    if (--user->turns == 0) {
        HASH_DELETE(hh, users, user);
        free(user);
    }
    pthread_mutex_unlock(&lock);
}

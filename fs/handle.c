#include "handle.h"

#include "files.h"

#include <errno.h>

enum {
    GRACE_FILES = 16
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct handle *handles;

/* A user who is at a quota can still read why, in a few open files of short text. */
static size_t grace(const struct handle *handle, enum resource resource)
{
    const struct file *file = handle->node->is.file;
    if (!file || file->write_text != write_latest_refusal)
        return 0;
    return resource == RESOURCE_OPEN_FILES ? GRACE_FILES : GRACE_FILES * file->row_bytes;
}

static int charge(const struct handle *handle, enum resource resource, size_t amount)
{
    return account_charge_beyond(handle->account, resource, amount, grace(handle, resource));
}

int handle_open(struct node *node, const struct caller *caller, struct handle **out)
{
    struct account *account = account_of(&caller->user);
    struct handle *handle = account ? calloc(1, sizeof *handle) : NULL;
    if (!handle)
        return -ENOMEM;
    handle->node = node;
    handle->caller = *caller;
    handle->account = account;
    if (charge(handle, RESOURCE_OPEN_FILES, 1)) {
        free(handle);
        report_quota(caller, RESOURCE_OPEN_FILES, node->name);
        return -EDQUOT;
    }
    pthread_mutex_init(&handle->lock, NULL);
    pthread_mutex_lock(&lock);
    DL_PREPEND(handles, handle);
    pthread_mutex_unlock(&lock);
    *out = handle;
    return 0;
}

void handle_close(struct handle *handle)
{
    /* The thread that answered the last read may not have unlocked yet. */
    pthread_mutex_lock(&handle->lock);
    pthread_mutex_unlock(&handle->lock);
    pthread_mutex_lock(&lock);
    DL_DELETE(handles, handle);
    pthread_mutex_unlock(&lock);
    account_refund(handle->account, RESOURCE_OPEN_FILES, 1);
    account_refund(handle->account, RESOURCE_TEXT_BYTES, handle->charged);
    text_free(&handle->text);
    pthread_mutex_destroy(&handle->lock);
    free(handle);
}

int handle_renew_text(struct handle *handle, int (*write)(struct handle *handle))
{
    struct text *text = &handle->text;
    text_clear(text);
    size_t room = account_available(handle->account, RESOURCE_TEXT_BYTES) + handle->charged +
                  grace(handle, RESOURCE_TEXT_BYTES);
    text->limit = room ? room : 1;
    int result = write(handle);
    if (!result)
        result = text->error;
    if (text->capacity > handle->charged) {
        if (result != -EDQUOT &&
            !charge(handle, RESOURCE_TEXT_BYTES, text->capacity - handle->charged)) {
            handle->charged = text->capacity;
        } else {
            result = -EDQUOT;
            text_free(text);
            account_refund(handle->account, RESOURCE_TEXT_BYTES, handle->charged);
            handle->charged = 0;
        }
    }
    if (result == -EDQUOT)
        report_quota(&handle->caller, RESOURCE_TEXT_BYTES, handle->node->name);
    if (result)
        text_clear(text);
    handle->has_text = !result;
    return result;
}

/* It looks the request up, since the handle may be gone by the time that this runs. */
static void interrupt(fuse_req_t request, void *unused)
{
    (void)unused;
    struct handle *handle = NULL;
    pthread_mutex_lock(&lock);
    DL_SEARCH_SCALAR(handles, handle, waiting, request);
    if (handle)
        handle->waiting = NULL;
    pthread_mutex_unlock(&lock);
    if (handle)
        fuse_reply_err(request, EINTR);
}

void handle_allow_interrupt(fuse_req_t request)
{
    fuse_req_interrupt_func(request, interrupt, NULL);
}

bool handle_park(struct handle *handle, fuse_req_t request)
{
    pthread_mutex_lock(&lock);
    bool parked = !handle->waiting && !fuse_req_interrupted(request);
    if (parked)
        handle->waiting = request;
    pthread_mutex_unlock(&lock);
    return parked;
}

fuse_req_t handle_unpark(struct handle *handle)
{
    pthread_mutex_lock(&lock);
    fuse_req_t request = handle->waiting;
    handle->waiting = NULL;
    pthread_mutex_unlock(&lock);
    return request;
}

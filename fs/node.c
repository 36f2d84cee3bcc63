#include "node.h"

#include "slow.h"

#include <limits.h>

/* A key is this and then the name, as they lie in a node. */
struct key_prefix {
    struct node *parent;
    uint64_t viewer;
};

enum {
    KEY_PREFIX_SIZE = sizeof(struct key_prefix),
    PRUNE_AFTER_NODES = 512
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fuse_session *session;
static struct node root = {.is.kind = NODE_ROOT, .inode = FUSE_ROOT_ID, .references = 1};
static struct node *named;
static struct node *all;
static size_t node_count;
static size_t made_since_prune;
static size_t kept_by_prune;
static bool pruning;
/* Users can learn a node's id, and should not learn where the daemon's heap is. */
static uintptr_t id_mask;

void nodes_init(struct fuse_session *mounted)
{
    session = mounted;
    id_mask = ((uintptr_t)arc4random() << 32 | arc4random()) & ~(uintptr_t)FUSE_ROOT_ID;
}

struct node *node_from_id(fuse_ino_t id)
{
    return id == FUSE_ROOT_ID ? &root : (struct node *)(id ^ id_mask);
}

fuse_ino_t node_id(const struct node *node)
{
    return node == &root ? FUSE_ROOT_ID : (uintptr_t)node ^ id_mask;
}

uint64_t node_child_inode(const struct node *parent, const char *name)
{
    unsigned hash = 0;
    HASH_VALUE(name, strlen(name), hash);
    return (parent->inode * 0x9e3779b97f4a7c15 + hash) >> 1;
}

void meaning_release(struct meaning *meaning)
{
    if (meaning->event)
        event_put(meaning->event);
    if (meaning->target)
        target_put(meaning->target);
    *meaning = (struct meaning){0};
}

static bool means_the_same(const struct meaning *a, const struct meaning *b)
{
    return a->kind == b->kind && a->generation == b->generation && a->target == b->target &&
           a->event == b->event;
}

static struct node *find(struct node *parent, uint64_t viewer, const char *name)
{
    char key[KEY_PREFIX_SIZE + NAME_MAX + 1]; /* a cgroup's name may have gained a leading _ */
    size_t length = strnlen(name, sizeof key - KEY_PREFIX_SIZE);
    memcpy(key, &(struct key_prefix){parent, viewer}, KEY_PREFIX_SIZE);
    memcpy(key + KEY_PREFIX_SIZE, name, length);
    struct node *node = NULL;
    HASH_FIND(hh, named, key, KEY_PREFIX_SIZE + length, node);
    return node;
}

static void unname(struct node *node)
{
    if (node && HASH_ADDED(node)) {
        HASH_DELETE(hh, named, node);
        node->hh.tbl = NULL;
    }
}

void node_unname(struct node *parent, uint64_t viewer, const char *name)
{
    pthread_mutex_lock(&lock);
    unname(find(parent, viewer, name));
    pthread_mutex_unlock(&lock);
}

void node_forget(struct node *node, uint64_t lookups)
{
    for (; node != &root; lookups = 1) {
        pthread_mutex_lock(&lock);
        bool unused = (node->references -= lookups) == 0;
        if (unused) {
            unname(node);
            DL_DELETE(all, node);
            node_count--;
        }
        pthread_mutex_unlock(&lock);
        if (!unused)
            return;
        struct node *parent = node->parent;
        meaning_release(&node->is);
        free(node);
        node = parent;
    }
}

static bool has_vanished(const struct meaning *meaning)
{
    if (meaning->event)
        return event_is_removed(meaning->event);
    return meaning->target && (target_generation(meaning->target) != meaning->generation ||
                               target_has_vanished(meaning->target));
}

/* One for each mix of letter case, or each padding of a number. */
static bool has_endless_spellings(const struct node *node)
{
    return node->is.kind == NODE_CATALOGUE_ENTRY ||
           (node->is.kind == NODE_TARGET && node->parent->is.kind != NODE_TARGET &&
            strpbrk(node->name, NUMBER_PADDING));
}

/*
 * The kernel would keep the names of dead processes and expired events until memory runs short.
 * Telling it to drop one waits for the parent's lock, so this runs on a thread of its own.
 */
static void *prune(void *unused)
{
    pthread_mutex_lock(&lock);
    struct node **nodes = calloc(node_count + 1, sizeof(struct node *));
    size_t count = 0;
    for (struct node *node = all; nodes && node; node = node->next) {
        node->references++;
        nodes[count++] = node;
    }
    pthread_mutex_unlock(&lock);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct node *node = nodes[i];
        bool endless = has_endless_spellings(node);
        if (!endless && !has_vanished(&node->is))
            kept++;
        else if (endless || node->is.kind == NODE_TARGET || node->is.kind == NODE_EVENT)
            fuse_lowlevel_notify_inval_entry(session, node_id(node->parent), node->name,
                                             strlen(node->name));
        node_forget(node, 1);
    }
    free(nodes);

    pthread_mutex_lock(&lock);
    kept_by_prune = kept;
    pruning = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

static struct node *make(struct node *parent, uint64_t viewer, const char *name)
{
    size_t length = strlen(name);
    struct node *node = calloc(1, sizeof *node + length + 1);
    if (!node)
        return NULL;
    node->parent = parent;
    node->viewer = viewer;
    memcpy(node->name, name, length + 1);
    HASH_ADD_KEYPTR(hh, named, &node->parent, KEY_PREFIX_SIZE + length, node);
    if (!HASH_ADDED(node)) {
        free(node);
        return NULL;
    }
    node->inode = node_child_inode(parent, name);
    parent->references++;
    DL_APPEND(all, node);
    node_count++;
    if (++made_since_prune > PRUNE_AFTER_NODES + kept_by_prune && !pruning &&
        node_count > PRUNE_AFTER_NODES) {
        made_since_prune = 0;
        pruning = slow_start_thread("pmufs-prune", prune, NULL) == 0;
    }
    return node;
}

struct node *node_obtain(struct node *parent, uint64_t viewer, const char *name,
                         struct meaning *meaning)
{
    pthread_mutex_lock(&lock);
    struct node *node = find(parent, viewer, name);
    if (!node || !means_the_same(&node->is, meaning)) {
        unname(node);
        node = make(parent, viewer, name);
        if (node) {
            node->is = *meaning;
            *meaning = (struct meaning){0};
        }
    }
    if (node)
        node->references++;
    pthread_mutex_unlock(&lock);
    meaning_release(meaning);
    return node;
}

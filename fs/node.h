/* What the kernel knows by number: one node for each name that it has looked up. */
#pragma once

#include "contents.h"
#include "hash.h"

#include <fuse_lowlevel.h>
#include <stdatomic.h>

enum node_kind {
    NODE_ROOT,
    NODE_THREADS,
    NODE_CPUS,
    NODE_CATALOGUE,
    NODE_PMU,
    NODE_TARGET,
    NODE_EVENT,
    NODE_MEMBER,
    NODE_SELF,
    NODE_FILE,
    NODE_CATALOGUE_ENTRY
};

/* What a name stands for. It holds a reference to its target and its event. */
struct meaning {
    enum node_kind kind;
    unsigned generation; /* of the target, when its directory was looked up */
    struct target *target;
    struct event *event;
    size_t member;
    const struct file *file;
};

void meaning_release(struct meaning *meaning);

struct node {
    struct meaning is;
    uint64_t inode;
    atomic_uint open_handles;

    /* Under the table's lock. */
    uint64_t references; /* the kernel's lookups, and children */
    struct node *prev;
    struct node *next;
    UT_hash_handle hh;

    /* Together, the key. */
    struct node *parent;
    uint64_t viewer; /* 0, or which user this node is kept apart for */
    char name[];
};

void nodes_init(struct fuse_session *mounted);
struct node *node_from_id(fuse_ino_t id);
fuse_ino_t node_id(const struct node *node);
/* The same for a path each time it is looked up. */
uint64_t node_child_inode(const struct node *parent, const char *name);

/* Counts one lookup, and takes over the meaning's references. NULL when out of memory. */
struct node *node_obtain(struct node *parent, uint64_t viewer, const char *name,
                         struct meaning *meaning);
void node_forget(struct node *node, uint64_t lookups);
/* The kernel never uses a removed directory again, so the name must get a new node. */
void node_unname(struct node *parent, uint64_t viewer, const char *name);

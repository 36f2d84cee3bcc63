/* Samples added up by function, where the recording keeps them by address. */
#pragma once

#include "recording.h"

struct function {
    const struct node *caller;
    const struct symbol *symbol; /* NULL for the samples that there was no memory for */
    uint64_t offset;             /* of an address that has no name, else NAMED */
};

#define NAMED UINT64_MAX

struct node {
    struct function function;
    struct tally self;
    struct tally total; /* with its callees */
    unsigned depth;     /* 0 for the root */
    struct node *callees;
    struct node *next; /* with the same caller */
    UT_hash_handle hh;
};

/* Starts as {0}. It points into the recording's symbols, and to nothing else there. */
struct call_tree {
    struct node root;
    struct node *nodes;
    size_t count;
};

/* Each returns 0 or -ENOMEM, and takes only the first `count` of the recording's entries. */
int call_tree_of_stacks(struct call_tree *tree, const struct recording *recording, size_t count);
/* One level deep. */
int call_tree_of_locations(struct call_tree *tree, const struct recording *recording, size_t count);
void call_tree_free(struct call_tree *tree);

/* Orders the callees of each node by name, or the heaviest first. */
void call_tree_sort(struct call_tree *tree, bool by_weight);
/* Callers come before their callees. Returns NULL after the last. */
const struct node *call_tree_next(const struct node *node, bool skip_callees);

/* As escape_field gives them. */
void node_write_name(const struct node *node, struct text *out);
void node_write_object(const struct node *node, struct text *out);
/* The node's share of the whole, as a percentage with two decimals. */
void node_write_percent(const struct node *node, const struct call_tree *tree, struct text *out);

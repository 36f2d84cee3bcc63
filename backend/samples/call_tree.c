#include "call_tree.h"

#include <errno.h>

/* The index of the nodes is needed only while the tree grows. */
struct builder {
    struct call_tree *tree;
    struct node *table;
};

static struct node *enter(struct builder *builder, struct node *caller,
                          const struct location *location)
{
    struct function function = {caller, NULL, NAMED};
    if (location) {
        function.symbol = location->symbol;
        function.offset = location->named ? NAMED : location->symbol_offset;
    }
    unsigned hash = hash_pair((uintptr_t)caller, (uintptr_t)function.symbol + function.offset);
    struct node *node = NULL;
    HASH_FIND_BYHASHVALUE(hh, builder->table, &function, sizeof function, hash, node);
    if (node)
        return node;
    node = &builder->tree->nodes[builder->tree->count++];
    node->function = function;
    node->depth = caller->depth + 1;
    LL_PREPEND(caller->callees, node);
    HASH_ADD_BYHASHVALUE(hh, builder->table, function, sizeof function, hash, node);
    return HASH_ADDED(node) ? node : NULL;
}

static bool add_samples(struct builder *builder, const struct location *location,
                        struct tally tally)
{
    struct node *node = tally.samples ? enter(builder, &builder->tree->root, location) : NULL;
    if (node)
        tally_add(&node->self, tally);
    return node || !tally.samples;
}

static bool start(struct builder *builder, struct call_tree *tree, size_t count)
{
    *builder = (struct builder){.tree = tree};
    tree->nodes = calloc(count + 1, sizeof *tree->nodes);
    return tree->nodes != NULL;
}

static int finish(struct builder *builder, bool complete)
{
    HASH_CLEAR(hh, builder->table);
    struct call_tree *tree = builder->tree;
    for (size_t i = tree->count; i-- > 0;) {
        struct node *node = &tree->nodes[i];
        tally_add(&node->total, node->self);
        tally_add(&((struct node *)node->function.caller)->total, node->total);
    }
    return complete ? 0 : -ENOMEM;
}

int call_tree_of_locations(struct call_tree *tree, const struct recording *recording, size_t count)
{
    struct builder builder;
    bool complete = start(&builder, tree, count);
    const struct location *location = recording->processes.objects.locations.table;
    for (size_t i = 0; i < count && complete; i++, location = location->hh.next)
        complete = add_samples(&builder, location, location->tally);
    return finish(&builder, complete && add_samples(&builder, NULL, recording->unlocated));
}

int call_tree_of_stacks(struct call_tree *tree, const struct recording *recording, size_t count)
{
    struct builder builder;
    struct node **node_of = calloc(count + 1, sizeof(struct node *));
    bool complete = start(&builder, tree, count) && node_of;
    const struct frame *frame = recording->stacks.table;
    for (size_t i = 0; i < count && complete; i++, frame = frame->hh.next) {
        const struct frame *caller = frame->call.caller;
        node_of[i] =
            enter(&builder, caller ? node_of[caller->index] : &tree->root, frame->call.location);
        complete = node_of[i] != NULL;
        if (complete)
            tally_add(&node_of[i]->self, frame->tally);
    }
    free(node_of);
    return finish(&builder, complete && add_samples(&builder, NULL, recording->unstacked));
}

void call_tree_free(struct call_tree *tree)
{
    free(tree->nodes);
}

static int compare_numbers(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static int compare_names(const struct node *left, const struct node *right)
{
    const struct symbol *first = left->function.symbol;
    const struct symbol *second = right->function.symbol;
    if (!first || !second)
        return !first - !second;
    int order = memcmp(first->text, second->text,
                       first->length < second->length ? first->length : second->length);
    if (!order)
        order = compare_numbers(first->length, second->length);
    return order ? order : compare_numbers(left->function.offset, right->function.offset);
}

static int compare_weights(const struct node *left, const struct node *right)
{
    int order = compare_numbers(right->total.weight, left->total.weight);
    return order ? order : compare_names(left, right);
}

void call_tree_sort(struct call_tree *tree, bool by_weight)
{
    int (*compare)(const struct node *, const struct node *) =
        by_weight ? compare_weights : compare_names;
    for (size_t i = 0; i <= tree->count; i++) {
        struct node *node = i < tree->count ? &tree->nodes[i] : &tree->root;
        LL_SORT(node->callees, compare);
    }
}

const struct node *call_tree_next(const struct node *node, bool skip_callees)
{
    if (node->callees && !skip_callees)
        return node->callees;
    while (node && !node->next)
        node = node->function.caller;
    return node ? node->next : NULL;
}

void node_write_name(const struct node *node, struct text *out)
{
    const struct symbol *symbol = node->function.symbol;
    if (!symbol) {
        text_add(out, node->depth ? "[unrecorded]" : "all");
        return;
    }
    text_add_bytes(out, symbol->text, symbol->name_length);
    if (node->function.offset != NAMED) {
        text_add_char(out, '+');
        text_add_hex(out, node->function.offset);
    }
}

void node_write_object(const struct node *node, struct text *out)
{
    const struct symbol *symbol = node->function.symbol;
    if (symbol)
        text_add_bytes(out, symbol->text + symbol->name_length + 1,
                       symbol->length - symbol->name_length - 1);
    else
        text_add_char(out, '-');
}

void node_write_percent(const struct node *node, const struct call_tree *tree, struct text *out)
{
    uint64_t whole = tree->root.total.weight;
    unsigned hundredths = 0;
    if (whole)
        hundredths =
            (unsigned)(((unsigned __int128)node->total.weight * 10000 + whole / 2) / whole);
    text_add_decimal(out, hundredths / 100);
    text_add_char(out, '.');
    text_add_decimal(out, hundredths / 10 % 10);
    text_add_decimal(out, hundredths % 10);
}

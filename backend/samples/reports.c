#include "reports.h"

#include <errno.h>

void report_profile(struct call_tree *tree, struct text *out)
{
    call_tree_sort(tree, true);
    for (const struct node *node = tree->root.callees; node; node = node->next) {
        node_write_percent(node, tree, out);
        text_add_char(out, '\t');
        text_add_decimal(out, node->total.samples);
        text_add_char(out, '\t');
        node_write_name(node, out);
        text_add_char(out, '\t');
        node_write_object(node, out);
        text_add_char(out, '\n');
    }
}

/* Replaces the frames of `stack` from the node's depth on with the node's own. */
static void enter_frame(struct text *stack, unsigned depth_before, const struct node *node)
{
    for (unsigned depth = depth_before; depth >= node->depth && stack->length; depth--) {
        const char *separator = memrchr(stack->data, ';', stack->length);
        stack->length = separator ? (size_t)(separator - stack->data) : 0;
    }
    if (node->depth > 1)
        text_add_char(stack, ';');
    size_t start = stack->length;
    node_write_name(node, stack);
    /* The format has no quoting. A colon is what other producers of it put in place of ';'. */
    for (size_t i = start; i < stack->length; i++)
        if (stack->data[i] == ';')
            stack->data[i] = ':';
    /* flamegraph.pl would take a number at the end of a name for the first of two counts. */
    size_t word = stack->length;
    while (word > start && strchr("0123456789.", stack->data[word - 1]))
        word--;
    for (; word > start && stack->data[word - 1] == ' '; word--)
        stack->data[word - 1] = '_';
}

void report_folded(struct call_tree *tree, struct text *out)
{
    call_tree_sort(tree, false);
    SCOPED_TEXT stack = {0};
    unsigned depth = 0;
    for (const struct node *node = tree->root.callees; node && !out->error;
         node = call_tree_next(node, false)) {
        enter_frame(&stack, depth, node);
        depth = node->depth;
        if (stack.error) {
            out->error = -ENOMEM;
        } else if (node->self.samples) {
            text_add_bytes(out, stack.data, stack.length);
            text_add_char(out, ' ');
            text_add_decimal(out, node->self.weight);
            text_add_char(out, '\n');
        }
    }
}

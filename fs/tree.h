/* The shape of the tree: what each directory holds for a caller. Errors are -errno. */
#pragma once

#include "node.h"

#include <sys/stat.h>

/*
 * -ESTALE if the node is gone for this caller, or its name has come to mean something else. The
 * kernel then walks the path again without its cache, which is what makes caching names safe.
 */
int tree_check(const struct caller *caller, const struct node *node);
int tree_resolve(const struct caller *caller, const struct node *directory, const char *name,
                 struct meaning *out);
/* Takes over the reference to `event`. */
struct meaning tree_event_meaning(const struct node *target, struct event *event);

typedef int (*entry_visitor)(void *context, const char *name, mode_t type);
int tree_list(const struct caller *caller, const struct node *directory, entry_visitor visit,
              void *context);
mode_t tree_type(enum node_kind kind);

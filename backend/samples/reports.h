/* The text of `profile`, `folded` and `flame.svg`. Each sorts the tree as it needs it. */
#pragma once

#include "call_tree.h"

void report_profile(struct call_tree *tree, struct text *out);
void report_folded(struct call_tree *tree, struct text *out);
void report_flame(struct call_tree *tree, const char *title, struct text *out);

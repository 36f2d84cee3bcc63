/* The subcommands. Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

#include "spec.h"

enum {
    EXIT_USAGE = 2
};

int command_explain(int argc, char **argv);
int command_snapshot(int argc, char **argv);

/*
 * Opens `name` on this process or on the whole system as mkdir would, and writes its `error`, a
 * blank line and its `info`. Returns 0 if it opened, else -errno.
 */
int explain_live(const char *name, enum target_kind kind, struct text *out);

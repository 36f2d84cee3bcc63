/* Where the separate debug file of a binary may be. */
#pragma once

#include "protocol.h"

enum {
    DEBUG_PATH_COUNT = 4
};

/* They are numbered in the order that gdb tries them. False if the clues give no such path. */
bool debug_path(const struct debug_clues *clues, const char *binary, int number,
                char path[PATH_MAX]);

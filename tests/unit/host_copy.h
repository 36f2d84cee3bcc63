/* A scratch copy of a tree of tests/hosts, for a test to change. One at a time. */
#pragma once

#include "host.h"

/* NULL gives an empty tree. */
void host_copy_make(const char *name);
/* Takes there being none. */
void host_copy_discard(void);
const char *host_copy_root(void);
/* A host learns its CPU, kernel and core PMUs when it is opened. */
struct host *host_copy_open(void);

/* Replaces whatever is at the path, makes its directories, and adds a newline to the content. */
void put_file(const char *path, const char *content);
void remove_path(const char *path);

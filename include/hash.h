/* uthash, set to survive a failed allocation: after HASH_ADD, check HASH_ADDED. */
#pragma once

#define HASH_NONFATAL_OOM 1
#include <uthash.h>
#include <utlist.h>

#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

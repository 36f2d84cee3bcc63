/* uthash, set to survive a failed allocation: after HASH_ADD, check HASH_ADDED. */
#pragma once

#define HASH_NONFATAL_OOM 1
#include <uthash.h>
#include <utlist.h>

/* Each target has two tables, and most hold a few items. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS 4U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 2U

#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

/* The analyser does not know that an item is in its container, and reports the paths where not. */
#ifdef __clang_analyzer__
void container_delete(void *head, const void *item);
#undef HASH_DELETE
#undef DL_DELETE
#undef DL_DELETE2
#define DL_DELETE2(head, item, prev, next) container_delete(&(head), item)
#define HASH_DELETE(handle, head, item) container_delete(&(head), item)
#define DL_DELETE(head, item) container_delete(&(head), item)
#endif

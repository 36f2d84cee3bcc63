/*
 * The two helpers of a recorder. The opener has the rights of the event's owner, and reads no file
 * that the target wrote. The parser has no rights. Files go straight from one to the other, since
 * even closing a file can hang, on a file system that the target serves.
 */
#pragma once

#include "origin.h"
#include "text.h"

#include <limits.h>

enum {
    BUILD_ID_LIMIT = 64,
    LOOKUP_BATCH = 2048,
    NAME_LIMIT = 1024 /* longer names are cut */
};

struct build_id {
    size_t size;
    unsigned char bytes[BUILD_ID_LIMIT];
};

/* What a binary says of the separate file that has its symbols. */
struct debug_clues {
    struct build_id build_id;
    char name[NAME_MAX + 1]; /* from .gnu_debuglink, like the checksum; empty if there is none */
    uint32_t checksum;
};

struct opened_file {
    int handle;
    struct content content;
    uint64_t size;
};

enum opener_task {
    OPENER_READ_PROCESS, /* the reply is followed by the regions, as a bulk */
    OPENER_OPEN,
    OPENER_CLOSE, /* has no reply */
    OPENER_PASS,  /* sends the file down the socket that comes with the request */
    OPENER_PASS_DEBUG_FILE
};

struct opener_request {
    enum opener_task task;
    int handle;
    bool only_if_changed; /* else EALREADY */
    struct origin origin;
    char path[PATH_MAX]; /* of the binary or the debug file; sent up to its terminator */
};

struct opener_reply {
    int result;
    struct opened_file file;
    struct process_facts facts;
};

enum parser_task {
    PARSER_LOAD, /* from the file that waits in the socket that comes with the request */
    PARSER_LOAD_DEBUG_FILE,
    PARSER_LOOK_UP /* ENOENT if not loaded; else the answers follow, as a bulk */
};

struct parser_request {
    enum parser_task task;
    enum object_kind kind;
    struct content content;
    size_t allowance; /* of memory, for all tables */
    size_t count;
    uint64_t offsets[LOOKUP_BATCH]; /* sent up to `count` */
};

struct parser_reply {
    int result;
    size_t memory;
    struct debug_clues clues;
};

/* An answer is the offset from the symbol (uint64_t), then the name as a string, empty if none. */

void opener_serve(int socket);
void parser_serve(int socket);

/* Text of any length, in as many messages as it takes. Both return 0 or -errno. */
int bulk_send(int socket, const struct text *text);
int bulk_receive(int socket, struct text *text, size_t limit);

/* The daemon's side of the two helpers. They start on demand. Not thread-safe. */
#pragma once

#include "helper.h"
#include "objects.h"

struct symbolizer {
    const struct credentials *owner;
    struct budget tables; /* what the parser holds */
    struct helper opener;
    struct helper parser;
    unsigned openers_started;
    unsigned timeouts;
    int start_error; /* of the latest helper that could not be started */
};

void symbolizer_init(struct symbolizer *symbolizer, const struct credentials *owner,
                     struct account *account);
void symbolizer_stop(struct symbolizer *symbolizer);
bool symbolizer_is_running(const struct symbolizer *symbolizer);

/*
 * These wait for a helper, and return 0 or -errno; -EAGAIN if it took too long. Of an object, they
 * change only `held`.
 */

/* See processes_complete. A process that is gone has no threads. */
int symbolizer_read_process(struct symbolizer *symbolizer, pid_t pid, struct process_facts *facts,
                            struct text *regions);
int symbolizer_open(struct symbolizer *symbolizer, struct object *object, struct opened_file *file);
void symbolizer_close(struct symbolizer *symbolizer, struct held_file held);
/* Has its symbols read, unless they are known and the file is as it was. */
int symbolizer_load(struct symbolizer *symbolizer, struct object *object);
/* At most LOOKUP_BATCH offsets. */
int symbolizer_look_up(struct symbolizer *symbolizer, struct object *object,
                       const uint64_t *offsets, size_t count, struct text *answers);

/* The name for the next offset, or NULL if it has none. `position` starts at 0. */
const char *symbolizer_next_answer(const struct text *answers, size_t *position, uint64_t *offset);

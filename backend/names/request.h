/* One look-up of a name: its inputs, its findings, and memory that lasts until it ends. */
#pragma once

#include "spec.h"

/* Returned, beside 0 and -errno, by a reader to say that the name is not of its kind. */
enum {
    NOT_FOUND = 1
};

struct scratch;

struct request {
    const struct host *host;
    const char *name;
    enum target_kind kind;
    bool any_target; /* asks only whether the name resolves, so `kind` and advice are skipped */
    struct findings findings;
    /* Memory or descriptors ran out: whatever was concluded afterwards is void. */
    int shortage;
    struct scratch *scratch;
};

/* Frees the request's memory and findings. Returns the shortage if there was one, else `result`. */
int request_end(struct request *request, int result);

/* Zeroed memory, or NULL. */
void *request_alloc(struct request *request, size_t size);
/* These give "" when memory runs out, so that callers need no check of their own. */
const char *request_copy(struct request *request, const char *string, size_t length);
const char *request_keep(struct request *request, struct text *text);
const char *say(struct request *request, const char *format, ...) PRINTF_LIKE(2, 3);

/* Evidence defaults to the name, and the source to the page on event names. */
void request_report(struct request *request, struct finding finding);
/* The same, and returns -EINVAL. */
int request_refuse(struct request *request, struct finding finding);

#define REFUSE(request, ...) request_refuse(request, (struct finding){__VA_ARGS__})
#define NOTE(request, ...)                                                                         \
    request_report(request, (struct finding){.certainty = CERTAINTY_NOTE, __VA_ARGS__})

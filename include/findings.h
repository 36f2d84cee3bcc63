/* The blocks of an `error` file. */
#pragma once

#include "text.h"

enum certainty {
    CERTAINTY_CONFIRMED,
    CERTAINTY_LIKELY,
    CERTAINTY_NOTE
};

struct finding {
    const char *cause; /* a stable id, and a string literal */
    enum certainty certainty;
    const char *why;
    const char *evidence;
    const char *fix;
    const char *source;
    struct finding *next;
};

/* Starts as {0}. The most certain come first. */
struct findings {
    struct finding *first;
    bool incomplete; /* an allocation failed */
};

/* Copies the finding. Its strings may hold anyone's text: they are escaped when written. */
void findings_add(struct findings *findings, const struct finding *finding);
void findings_add_all(struct findings *findings, const struct findings *others);
const struct finding *findings_find(const struct findings *findings, const char *cause);
void findings_free(struct findings *findings);

/* The text of an `error` file. `error` is a positive errno or 0; `path` may be NULL. */
void findings_write(const struct findings *findings, int error, const char *event, const char *path,
                    struct text *out);
/* The blocks alone, each after a blank line. */
void findings_write_blocks(const struct findings *findings, struct text *out);
/* A `key: value` line, with the value escaped. */
void findings_write_line(struct text *out, const char *key, const char *value);

/* A finding while it is being written. */
#pragma once

#include "findings.h"

struct draft {
    const char *cause;
    enum certainty certainty;
    const char *why;
    const char *fix; /* may be NULL if `advice` says it all */
    const char *source;
    struct text evidence;
    struct text advice; /* follows `fix` */
};

#define SCOPED_DRAFT __attribute__((cleanup(draft_free))) struct draft

void draft_free(struct draft *draft);
/* Adds one item to the evidence. */
void draft_quote(struct draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds "NAME is VALUE" to the evidence, unless the value is unknown. */
void draft_quote_number(struct draft *draft, const char *name, long value);
/* Adds one sentence to the fix. */
void draft_advise(struct draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the finding, unless the same cause is already there with the same evidence. */
void draft_file(struct draft *draft, struct findings *findings);

/* "EINVAL" for EINVAL; never NULL. */
const char *errno_name(int error);

/* The real names that are closest to a misspelt one. */
#pragma once

#include "words.h"

/* A few candidates that are a slip of the hand away, the closest first. */
struct words nearest_spellings(struct request *request, const struct words *candidates,
                               const char *typed);
/* The same, or failing that a few candidates that contain what was typed. */
struct words nearest_names(struct request *request, const struct words *candidates,
                           const char *typed);
/* "did you mean a, b? " for a `fix` line, or "" for an empty list. */
const char *did_you_mean(struct request *request, const struct words *names);
/* did_you_mean of nearest_names. */
const char *suggest(struct request *request, const struct words *candidates, const char *typed);

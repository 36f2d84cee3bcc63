/* Encodings that libpfm4 is known to get wrong. */
#pragma once

#include "libpfm.h"

/* Puts the encoding right, with a note, if libpfm4 gave the known wrong one. */
void corrections_apply(struct request *request, const struct table_event *event,
                       const struct words *typed, struct table_encoding *encoding);

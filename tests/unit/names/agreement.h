/* Compares pmufs with libpfm4 itself. A guest case uses it too, for the Arm tables. */
#pragma once

#include "host.h"

struct agreement {
    size_t names;     /* that libpfm4 encodes */
    size_t corrected; /* of those, encoded otherwise, with a libpfm-encoding note */
    size_t wrong;     /* refused, or encoded otherwise with no such note; each is printed */
};

/* Goes through every event and mask of a table that the host has. */
struct agreement compare_with_libpfm(const struct host *host, const char *table);

/* The text of one file of the catalogue. */
#pragma once

#include "diagnosis.h"
#include "libpfm.h"

struct entry {
    const char *name; /* to give to mkdir */
    const char *description;
    const char *pmu;           /* for an alias in sysfs */
    struct table_event native; /* for an event of libpfm4 */
};

/* `prober` may be NULL. */
void entry_write(struct request *request, const struct entry *entry, const struct prober *prober,
                 struct text *out);

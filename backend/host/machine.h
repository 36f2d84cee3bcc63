/* What the files of this directory share. */
#pragma once

#include "host_facts.h"

struct host {
    int root;
    bool live;
    struct host_facts facts;
};

void facts_gather(const struct host *host, struct host_facts *facts);
/* A whole decimal or 0x number, or HOST_UNKNOWN. */
long facts_parse_number(const char *string);

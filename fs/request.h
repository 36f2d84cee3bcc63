/* Who is behind a request. */
#pragma once

#include "registry.h"

#include <fuse_lowlevel.h>

/* With no supplementary groups. If it fails, it has answered the request. */
bool request_identify(fuse_req_t request, struct caller *caller);
/* The same, for a request that opens an event. */
bool request_identify_maker(fuse_req_t request, struct caller *caller);
/* Adds them, in memory that the caller frees. Returns 0 or -ENOMEM. */
int request_add_groups(fuse_req_t request, struct credentials *user);

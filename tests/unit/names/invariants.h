/* What holds for any name on any host. The property tests and the fuzzers share it. */
#pragma once

#include "spec.h"

/* Uses the name in every way, and aborts if a promise is broken. True if it resolves. */
bool check_name(const struct host *host, const char *name, enum target_kind kind);

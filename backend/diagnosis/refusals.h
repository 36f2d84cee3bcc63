/* Causes that lie with the caller, the target or the daemon, and not with the event. */
#pragma once

#include "experiment.h"

/* Only a kernel that can be asked confirms anything. */
static inline enum certainty certainty_of(const struct attempt *attempt)
{
    return attempt->prober ? CERTAINTY_CONFIRMED : CERTAINTY_LIKELY;
}

/* Each returns whether it found a cause of the failure. */
bool explain_access(const struct attempt *attempt, const struct failure *failure,
                    struct findings *findings);
bool explain_resources(const struct attempt *attempt, const struct failure *failure,
                       struct findings *findings);

void note_user_only(const struct attempt *attempt, struct findings *findings);

/* Lets the diagnosis try events on a scope, with one user's rights. */
#pragma once

#include "../counting/counter.h"

struct experiment {
    struct opener *opener;
    struct scope scope;
    struct prober prober;
};

/* The attempt points into the experiment. */
struct attempt experiment_attempt(struct experiment *experiment, const struct spec *spec);

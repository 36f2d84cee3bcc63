/* Lets the diagnosis try events on a scope, with one user's rights. */
#pragma once

#include "../counting/counter.h"

struct experiment {
    struct opener opener;
    struct scope scope;
    struct prober prober;
};

/* Ends its helper when its variable leaves scope. */
#define SCOPED_EXPERIMENT __attribute__((cleanup(experiment_end))) struct experiment

struct experiment experiment_on(enum target_kind kind, int number, const struct credentials *user);
void experiment_end(struct experiment *experiment);
/* The attempt points into the experiment. */
struct attempt experiment_attempt(struct experiment *experiment, const struct spec *spec);

#include "experiment.h"

#include "../counting/attach.h"
#include "registry.h"

struct experiment experiment_on(enum target_kind kind, int number, const struct credentials *user)
{
    return (struct experiment){.opener = OPENER_FOR(user), .scope = {kind, number, -1}};
}

void experiment_end(struct experiment *experiment)
{
    opener_end(&experiment->opener);
}

static int try_open(void *context, const struct spec *spec, bool on_self)
{
    struct experiment *experiment = context;
    const struct scope self = {TARGET_THREAD, 0, -1};
    return attach_try(registry_host(), &experiment->opener, on_self ? self : experiment->scope,
                      spec);
}

struct attempt experiment_attempt(struct experiment *experiment, const struct spec *spec)
{
    const struct scope *scope = &experiment->scope;
    experiment->prober = (struct prober){try_open, experiment, experiment->opener.user};
    return (struct attempt){registry_host(), &experiment->prober, spec, scope->kind,
                            target_kind_is_task(scope->kind) ? scope->number : 0};
}

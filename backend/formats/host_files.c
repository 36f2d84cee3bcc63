/* The files that are about the host and the caller. */
#include "row.h"

#include "catalogue.h"
#include "slow.h"

#include <errno.h>

int write_host(const struct subject *subject, struct text *out)
{
    slow_work_ahead();
    SCOPED_EXPERIMENT experiment = experiment_on(TARGET_SYSTEM, 0, &subject->caller->user);
    diagnose_host(registry_host(), experiment_attempt(&experiment, NULL).prober, out);
    return 0;
}

int write_catalogue_entry(const struct caller *caller, const char *pmu, const char *event,
                          struct text *out)
{
    slow_work_ahead();
    SCOPED_EXPERIMENT experiment = experiment_on(TARGET_SYSTEM, 0, &caller->user);
    return catalogue_write(registry_host(), experiment_attempt(&experiment, NULL).prober, pmu,
                           event, out);
}

int write_latest_refusal(const struct subject *subject, struct text *out)
{
    struct account *account = account_of(&subject->caller->user);
    if (!account)
        return -ENOMEM;
    account_get_refusal(account, out);
    if (!out->length)
        text_add(out, "errno: 0\n");
    return 0;
}

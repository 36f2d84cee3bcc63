#include "scale.h"

void estimate_advance(struct estimate *estimate, struct reading now)
{
    /* An interval without a counter says nothing of the rate, so it joins the next one. */
    if (now.count < estimate->mark.count || now.enabled_ns < estimate->mark.enabled_ns ||
        (now.running_ns <= estimate->mark.running_ns && now.count == estimate->mark.count))
        return;
    estimate->value += reading_scaled(reading_minus(now, estimate->mark));
    estimate->mark = now;
}

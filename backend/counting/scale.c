#include "scale.h"

unsigned __int128 reading_scaled(struct reading reading)
{
    if (!reading.running_ns || reading.running_ns >= reading.enabled_ns)
        return reading.count;
    unsigned __int128 product = (unsigned __int128)reading.count * reading.enabled_ns;
    return (product + reading.running_ns / 2) / reading.running_ns;
}

void total_add(struct total *total, struct reading reading)
{
    total->sum = reading_plus(total->sum, reading);
    total->scaled += reading_scaled(reading);
}

void estimate_advance(struct estimate *estimate, struct reading now)
{
    /* An interval without a counter says nothing of the rate, so it joins the next one. */
    if (now.count < estimate->mark.count || now.enabled_ns < estimate->mark.enabled_ns ||
        (now.running_ns <= estimate->mark.running_ns && now.count == estimate->mark.count))
        return;
    estimate->value += reading_scaled(reading_minus(now, estimate->mark));
    estimate->mark = now;
}

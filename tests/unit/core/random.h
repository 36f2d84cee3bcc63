#pragma once

#include <stdint.h>
#include <stdlib.h>

/* Seeded, and spread over all magnitudes. */
static inline uint64_t random_number(void)
{
    static unsigned short seed[3] = {1, 2, 3};
    uint64_t bits = (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
    return bits >> (nrand48(seed) % 64);
}

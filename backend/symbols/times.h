/* Times as one number of nanoseconds. */
#pragma once

#include "clock.h"

#define SECOND ((uint64_t)NS_PER_SECOND)
#define MILLISECOND (SECOND / 1000)

static inline uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

/* Everything that is known from the kernel's records. Not thread-safe. */
#pragma once

#include "../symbols/processes.h"
#include "rings.h"
#include "sample_log.h"
#include "stacks.h"

struct recording {
    struct layout layout;
    bool many_processes; /* so each stack starts with the name of its process */
    bool has_stacks;     /* else each would be just a location */
    struct processes processes;
    struct sample_log log;
    struct stacks stacks;

    /* Since the last reset. */
    uint64_t first_sample;
    uint64_t throttles;
    uint64_t lost_in_rings;
    uint64_t lost_in_hardware;
    struct tally unlocated; /* samples with no memory for their location */
    struct tally unstacked; /* the same for their stack, which includes the above */

    uint64_t ever_lost; /* of both kinds, through resets */
};

/* Returns 0 or -errno. Call recording_free either way. */
int recording_init(struct recording *recording, const struct recorder_options *options);
void recording_free(struct recording *recording);
void recording_add(struct recording *recording, const struct ring *ring,
                   const struct perf_event_header *record);
/* Forgets the samples, stacks and losses. Locations stay, with no samples. */
void recording_reset(struct recording *recording);

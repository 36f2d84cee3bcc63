#pragma once

/* bench-subject writes one byte when it is ready, and starts its work on reading one. */

/* Its sampled work ends after this much CPU time for each unit. */
#define SAMPLE_PERIOD_NS 20000

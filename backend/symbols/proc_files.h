/* What /proc tells about a process, with the caller's rights. */
#pragma once

#include "origin.h"
#include "text.h"

/* Both return -errno on failure. */

/* The directory of a thread that still has the process's memory, which its leader may not. */
int proc_open_live_task(pid_t pid);
/* Appends each executable region of the text of a `maps` file, followed by its path. */
int proc_parse_maps(char *maps, struct text *regions);

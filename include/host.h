/* The files of a machine: this one, or a recorded tree of another. Thread-safe. */
#pragma once

#include "cpu_list.h"
#include "text.h"

#include <limits.h>

#define HOST_PMUS "sys/bus/event_source/devices"
#define HOST_SYSCTLS "proc/sys/kernel"
/* A number that the host does not give. It is below every number that it does. */
#define HOST_UNKNOWN LONG_MIN

struct host;

/* `root` is a recorded tree, or NULL for this machine. Returns 0 or -errno. */
int host_open(const char *root, struct host **out);
void host_close(struct host *host);
bool host_is_live(const struct host *host);

/* Paths are below the root: "proc/cpuinfo". All return 0 or -errno. */

/* Replaces `out` with the file, less the white space at its end. */
int host_read(const struct host *host, struct text *out, const char *format, ...) PRINTF_LIKE(3, 4);
/* Calls `visit` for each entry of a directory, in order of name, until it returns other than 0. */
int host_list(const struct host *host, const char *path,
              int (*visit)(void *context, const char *name), void *context);
/* `which` is "online" or "present". */
int host_cpus(const struct host *host, const char *which, struct cpu_list *out);

/* The decimal or 0x number that a file holds, or HOST_UNKNOWN. */
long host_number(const struct host *host, const char *format, ...) PRINTF_LIKE(2, 3);
bool host_has(const struct host *host, const char *format, ...) PRINTF_LIKE(2, 3);

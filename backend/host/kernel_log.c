#include "machine.h"

#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/klog.h>

enum {
    SYSLOG_READ_ALL = 3,
    SYSLOG_SIZE_BUFFER = 10
};

/*
 * Anchored at the start of a message, so that no line passes for naming a process, a machine or a
 * boot parameter that has "perf" or "PMU" in it.
 */
static const char *const pmu_messages[] = {
    "Performance Events: *",
    "... version: *",
    "... generic *",
    "... fixed-purpose *",
    "core: *PMU *",
    "core: PEBS *",
    "core: CPU erratum *",
    "perf_event_intel: *",
    "[[]Firmware Bug]: the BIOS has corrupted hw-PMU resources *",
    "Failed to access perfctr msr *",
    "perf: AMD IBS detected *",
    "hw perfevents: *",
    "NMI watchdog: Enabled. *",
    "NMI watchdog: Perf *",
};

/* Skips "<6>[    0.123456] ", and the "[    T1]" that some kernels put after the time. */
static const char *message_of(const char *line)
{
    line += strspn(line, "<0123456789>");
    while (*line == '[') {
        const char *end = line + 1 + strspn(line + 1, " .0123456789TC");
        if (*end != ']')
            break;
        line = end + 1;
    }
    return line + strspn(line, " ");
}

static void keep_pmu_lines(char *log, struct text *out)
{
    for (const char *line = NULL; (line = strsep(&log, "\n"));) {
        const char *message = message_of(line);
        for (size_t i = 0; i < ARRAY_LENGTH(pmu_messages); i++) {
            if (*message == *pmu_messages[i] && fnmatch(pmu_messages[i], message, 0) == 0) {
                text_printf(out, "%s%s", out->length ? "\n" : "", message);
                break;
            }
        }
    }
}

static int read_live_log(struct text *out)
{
    int size = klogctl(SYSLOG_SIZE_BUFFER, NULL, 0);
    if (size < 0)
        return -errno;
    /* The text has prefixes that the buffer's own size does not count. */
    size = size > INT_MAX / 2 ? INT_MAX - 1 : 2 * size;
    char *log = malloc((size_t)size + 1);
    if (!log)
        return -ENOMEM;
    int length = klogctl(SYSLOG_READ_ALL, log, size);
    int result = length < 0 ? -errno : 0;
    if (!result) {
        log[length] = '\0';
        keep_pmu_lines(log, out);
    }
    free(log);
    return result ? result : out->error;
}

int host_kernel_log(const struct host *host, struct text *out)
{
    /* The lines date from boot, and reading a long log takes milliseconds. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct text lines;
    static bool known;

    if (!host->live)
        return host_read(host, out, "dmesg");
    text_clear(out);
    pthread_mutex_lock(&lock);
    int result = 0;
    if (!known) {
        text_clear(&lines);
        result = read_live_log(&lines);
        known = !result;
    }
    if (known)
        text_add_bytes(out, lines.data, lines.length);
    pthread_mutex_unlock(&lock);
    return result ? result : out->error;
}

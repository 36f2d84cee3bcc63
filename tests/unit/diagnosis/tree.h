/* Host trees for tests: a copy of one in tests/hosts, with some files changed. */
#pragma once

#include "../host_copy.h"
#include "diagnosis.h"

#include <setjmp.h>

#include <cmocka.h>

/* A file's new content, or NULL to remove the file or directory. */
struct edit {
    const char *path;
    const char *content;
};

enum {
    EDIT_LIMIT = 5
};

#define X86(vendor, family, model, stepping, rest)                                                 \
    {                                                                                              \
        "proc/cpuinfo", "vendor_id\t: " vendor "\ncpu family\t: " #family "\nmodel\t\t: " #model   \
                        "\nstepping\t: " #stepping "\n" rest                                       \
    }
#define INTEL(model, stepping, rest) X86("GenuineIntel", 6, model, stepping, rest)
#define AMD(family, model, rest) X86("AuthenticAMD", family, model, 0, rest)
#define ARM(implementer, part, revision)                                                           \
    {                                                                                              \
        "proc/cpuinfo", "CPU implementer\t: " #implementer                                         \
                        "\nCPU variant\t: 0x0\nCPU part\t: " #part "\nCPU revision\t: " #revision  \
    }
#define SYSCTL(name, value)                                                                        \
    {                                                                                              \
        HOST_SYSCTLS "/" name, value                                                               \
    }
#define KERNEL(release) SYSCTL("osrelease", release)
#define PARANOID(level) SYSCTL("perf_event_paranoid", #level)
#define SMT(active)                                                                                \
    {                                                                                              \
        "sys/devices/system/cpu/smt/active", #active                                               \
    }
#define PMU_FILE(path, content)                                                                    \
    {                                                                                              \
        HOST_PMUS "/" path, content                                                                \
    }
#define MAX_PRECISE(level) PMU_FILE("cpu/caps/max_precise", #level)
#define LOG(lines)                                                                                 \
    {                                                                                              \
        "dmesg", lines                                                                             \
    }

/* One at a time. `edits` may be NULL, and ends at EDIT_LIMIT or at one with no path. */
struct host *tree_open(const char *base, const struct edit *edits);
void tree_close(struct host *host);

/* Checks the cause ids, in order and with spaces between. `words` may be NULL. */
void assert_findings(const struct findings *findings, const char *causes, const char *words);
void assert_has(const char *text, const char *words);

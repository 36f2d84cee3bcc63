/*
 * Any bytes in the files of a recorded host. The input is a series of records, each a byte that
 * picks a file, its content and a NUL. The content "-" removes the file.
 */
#include "../unit/names/invariants.h"
#include "catalogue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *path;
    const char *usual;
} files[] = {
    {"proc/cpuinfo", "vendor_id : GenuineIntel\ncpu family : 6\nmodel : 42\nstepping : 7\n"
                     "microcode : 0x1a\nsiblings : 8\ncpu cores : 4\nflags : pebs"},
    {HOST_SYSCTLS "/osrelease", "6.1.0"},
    {HOST_SYSCTLS "/perf_event_paranoid", "2"},
    {HOST_SYSCTLS "/perf_event_max_sample_rate", "100000"},
    {HOST_SYSCTLS "/nmi_watchdog", "1"},
    {"sys/devices/system/cpu/online", "0-7"},
    {"sys/devices/system/cpu/present", "0-7"},
    {"sys/devices/system/cpu/smt/active", "1"},
    {"dmesg", "Performance Events: PEBS fmt1+\n... generic registers: 4"},
    {"libpfm-pmus", "snb"},
    {HOST_PMUS "/cpu/type", "4"},
    {HOST_PMUS "/cpu/cpus", "0-3"},
    {HOST_PMUS "/cpu/caps/max_precise", "2"},
    {HOST_PMUS "/cpu/format/event", "config:0-7"},
    {HOST_PMUS "/cpu/format/umask", "config:8-15"},
    {HOST_PMUS "/cpu/format/ldlat", "config1:0-15"},
    {HOST_PMUS "/cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3"},
    {HOST_PMUS "/cpu/events/mem-loads-aux", "event=0x03,umask=0x82"},
    {HOST_PMUS "/small/type", "8"},
    {HOST_PMUS "/small/cpus", "-"},
    {HOST_PMUS "/uncore_box_0/type", "20"},
    {HOST_PMUS "/uncore_box_0/cpumask", "0,4"},
    {HOST_PMUS "/uncore_box_0/format/event", "config2:0-3,60-63"},
    {HOST_PMUS "/uncore_box_0/events/reads", "event=0x81"},
    {HOST_PMUS "/uncore_box_0/events/reads.scale", "6.1e-5"},
    {HOST_PMUS "/uncore_box_0/events/reads.unit", "MiB"},
    {"sys/kernel/tracing/events/sched/sched_switch/id", "300"},
    {"sys/kernel/tracing/uprobe_events", ""},
};

static const char *const names[] = {
    "cycles:pp:freq=999+LLC-loads", "mem_uops_retired",
    "mem-loads:period=1000",        "uncore_box::reads",
    "uncore_imc::event=1",          "sched:sched_switch",
    "r1c2+small::config=1",
};

static void write_file(int root, const char *path, const char *content)
{
    /* A file that is truncated instead is flushed to disk when it is closed. */
    unlinkat(root, path, 0);
    if (strcmp(content, "-") == 0)
        return;
    int fd = openat(root, path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || write(fd, content, strlen(content)) < 0)
        abort();
    close(fd);
}

static void make_parents(int root, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        SCOPED_TEXT parent = {0};
        text_add_bytes(&parent, path, (size_t)(slash - path));
        mkdirat(root, text_string(&parent), 0700);
    }
}

static int make_tree(const char *directory)
{
    mkdir(directory, 0700);
    int root = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        make_parents(root, files[i].path);
        write_file(root, files[i].path, files[i].usual);
    }
    return root;
}

static void predict(const struct host *host, const char *name)
{
    static const int seen[] = {0, EINVAL, EOPNOTSUPP, EACCES};
    struct spec *spec = NULL;
    struct findings findings = {0};
    spec_resolve(host, name, TARGET_SYSTEM, &spec, &findings);
    for (size_t i = 0; spec && i < ARRAY_LENGTH(seen); i++)
        diagnose_predict(&(struct attempt){.host = host, .spec = spec, .kind = TARGET_SYSTEM},
                         seen[i], &findings);
    findings_free(&findings);
    spec_free(spec);
}

static void use_tree(const char *directory)
{
    struct host *host = NULL;
    if (host_open(directory, &host))
        abort();
    check_name(host, names[0], TARGET_PROCESS);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (check_name(host, names[i], TARGET_SYSTEM))
            predict(host, names[i]);
    SCOPED_TEXT text = {0};
    catalogue_write(host, NULL, "uncore_box_0", "reads", &text);
    diagnose_host(host, NULL, &text);
    host_close(host);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char directory[] = "fuzzed-host";
    static int root = -1;
    if (root < 0)
        root = make_tree(directory);
    SCOPED_TEXT input = {0};
    text_add_bytes(&input, data, size);
    const char *records = text_string(&input);

    bool changed[ARRAY_LENGTH(files)] = {0};
    for (size_t at = 0; at < size; at += strlen(records + at + 1) + 2) {
        size_t which = data[at] % ARRAY_LENGTH(files);
        write_file(root, files[which].path, records + at + 1);
        changed[which] = true;
    }
    use_tree(directory);
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++)
        if (changed[i])
            write_file(root, files[i].path, files[i].usual);
    return 0;
}

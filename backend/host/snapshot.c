/* pmufs snapshot: copies what a diagnosis needs, and nothing that tells which machine this is. */
#include "commands.h"
#include "escape.h"
#include "host_facts.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char help[] =
    "usage: pmufs snapshot DIR\n"
    "\n"
    "Copies the facts that a diagnosis needs to DIR, which must be new or empty, for\n"
    "pmufs explain --root DIR on another machine. It holds no host name, user name or serial\n"
    "number. Run it as root to include the kernel log's lines about PMUs.\n";

static const char *const copied_files[] = {
    "/" HOST_SYSCTLS "/osrelease",     "/" HOST_SYSCTLS "/nmi_watchdog",
    "/" HOST_SYSCTLS "/perf_event_*",  "/sys/devices/system/cpu/online",
    "/sys/devices/system/cpu/present", "/sys/devices/system/cpu/smt/active",
    "/" HOST_PMUS "/*/type",           "/" HOST_PMUS "/*/cpus",
    "/" HOST_PMUS "/*/cpumask",        "/" HOST_PMUS "/*/allow_tsx_force_abort",
    "/" HOST_PMUS "/*/caps/*",         "/" HOST_PMUS "/*/format/*",
    "/" HOST_PMUS "/*/events/*",
};

/* Other lines are left out, since some boards give their serial number here. */
static const char *const cpuinfo_keys[] = {
    "processor",        "vendor_id",   "cpu family",   "model",    "model name",
    "stepping",         "microcode",   "physical id",  "siblings", "core id",
    "cpu cores",        "flags",       "Features",     "CPU part", "CPU implementer",
    "CPU architecture", "CPU variant", "CPU revision",
};

struct snapshot {
    const struct host *host;
    const char *directory;
};

static int complain(const char *path, const char *problem)
{
    SCOPED_TEXT safe = {0};
    escape_field(&safe, path);
    fprintf(stderr, "pmufs snapshot: %s: %s\n", text_string(&safe), problem);
    return EXIT_FAILURE;
}

static int make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int result = mkdir(path, 0777) && errno != EEXIST ? -errno : 0;
        *slash = '/';
        if (result)
            return result;
    }
    return 0;
}

static int write_new_file(char *path, struct text *content)
{
    int result = make_parents(path);
    if (result)
        return result;
    FILE *file = fopen(path, "wxe");
    if (!file)
        return -errno;
    if (fputs(text_string(content), file) < 0)
        result = -errno;
    return fclose(file) ? -errno : result;
}

/* Returns 0 or an exit status, as do the functions below. */
static int save(const struct snapshot *snapshot, const char *name, struct text *content)
{
    SCOPED_TEXT path = {0};
    text_printf(&path, "%s/%s", snapshot->directory, name);
    if (content->length && content->data[content->length - 1] != '\n')
        text_add_char(content, '\n');
    int result = path.error || content->error ? -ENOMEM : write_new_file(path.data, content);
    return result ? complain(text_string(&path), strerror(-result)) : 0;
}

/* A file that cannot be read is a fact that the snapshot lacks. */
static int copy_files(const struct snapshot *snapshot, const char *pattern)
{
    glob_t found = {0};
    int status =
        glob(pattern, 0, NULL, &found) == GLOB_NOSPACE ? complain(pattern, strerror(ENOMEM)) : 0;
    SCOPED_TEXT content = {0};
    for (size_t i = 0; i < found.gl_pathc && !status; i++) {
        const char *name = found.gl_pathv[i] + 1;
        if (!host_read(snapshot->host, &content, "%s", name))
            status = save(snapshot, name, &content);
    }
    globfree(&found);
    return status;
}

static bool is_cpuinfo_fact(const char *line)
{
    SCOPED_TEXT value = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cpuinfo_keys); i++)
        if (host_field(line, cpuinfo_keys[i], &value))
            return true;
    return false;
}

static int copy_cpuinfo(const struct snapshot *snapshot)
{
    SCOPED_TEXT whole = {0};
    SCOPED_TEXT kept = {0};
    if (host_read(snapshot->host, &whole, "proc/cpuinfo") || !*text_string(&whole))
        return 0;
    char *rest = whole.data;
    for (const char *line = NULL; (line = strsep(&rest, "\n"));)
        if (!*line || is_cpuinfo_fact(line))
            text_printf(&kept, "%s\n", line);
    return save(snapshot, "proc/cpuinfo", &kept);
}

static int copy_all(const struct snapshot *snapshot)
{
    SCOPED_TEXT content = {0};
    spec_write_libpfm_pmus(snapshot->host, &content);
    int status = save(snapshot, "libpfm-pmus", &content);
    if (!status)
        status = copy_cpuinfo(snapshot);
    for (size_t i = 0; i < ARRAY_LENGTH(copied_files) && !status; i++)
        status = copy_files(snapshot, copied_files[i]);
    if (status)
        return status;
    int result = host_kernel_log(snapshot->host, &content);
    if (!result)
        return save(snapshot, "dmesg", &content);
    fprintf(stderr, "pmufs snapshot: the kernel log is left out: %s\n", strerror(-result));
    return 0;
}

static int stop_at_first(void *context, const char *name)
{
    (void)context;
    (void)name;
    return -ENOTEMPTY;
}

/* Files left from another machine would pass for facts of this one. */
static int check_unused(const char *directory)
{
    struct host *old = NULL;
    int result = host_open(directory, &old);
    if (!result)
        result = host_list(old, ".", stop_at_first, NULL);
    host_close(old);
    if (result == -ENOTEMPTY)
        return complain(directory, "it is not empty; name a new directory");
    return result && result != -ENOENT ? complain(directory, strerror(-result)) : 0;
}

int command_snapshot(int argc, char **argv)
{
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }
    if (argc != 2 || argv[1][0] == '-' || !argv[1][0]) {
        fputs("pmufs snapshot: name one directory, and no option; see pmufs snapshot --help\n",
              stderr);
        return EXIT_USAGE;
    }
    int status = check_unused(argv[1]);
    if (status)
        return status;
    struct host *host = NULL;
    int result = host_open(NULL, &host);
    if (result)
        return complain("/", strerror(-result));
    status = copy_all(&(struct snapshot){host, argv[1]});
    host_close(host);
    return status;
}

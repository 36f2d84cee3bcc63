#include "options.h"

#include "commands.h"
#include "log.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    DEFAULT_KEEP = 262144,
    KEEP_LIMIT = 1 << 30,
    RETAIN_LIMIT = 1 << 30
};

struct options options = {.mount_point = "/pmu",
                          .registry = {.keep = DEFAULT_KEEP, .retain_seconds = -1}};

static void print_help(void)
{
    printf("usage: pmufs [-f] [-o OPTION,...] [MOUNTPOINT]\n"
           "       pmufs explain [--root DIR] [--target pid|system] [--errno NAME] EVENT\n"
           "       pmufs snapshot DIR\n"
           "\n"
           "Mounts CPU performance counters as files, at /pmu by default.\n"
           "\n"
           "  -f, --foreground     stay in the foreground and log to stderr\n"
           "  -h, --help           print this text\n"
           "  -V, --version        print the version\n"
           "\n"
           "Options for -o, besides those of mount(8):\n"
           "  allow_other          serve every user, with the rights the kernel gives them\n"
           "  readers=GROUP        let this group read everyone's counts\n"
           "  keep=N               samples kept for each event (%d)\n"
           "  retain=SECONDS       remove exited events after this time (never)\n",
           DEFAULT_KEEP);
    for (size_t i = 0; i < RESOURCE_COUNT; i++)
        printf("  %s=%-*s %s, for each user but root (%zu)\n", quotas[i].option,
               19 - (int)strlen(quotas[i].option), "N", quotas[i].what, quotas[i].limit);
    printf("\nSee pmufs(8) for the command and pmufs(5) for the files.\n");
}

static bool parse_whole(const char *string, size_t most, size_t *out)
{
    char *end = NULL;
    errno = 0;
    *out = strtoul(string, &end, 10);
    return isdigit((unsigned char)string[0]) && !*end && !errno && *out <= most;
}

static bool parse_number(const char *name, const char *value, size_t least, size_t most,
                         size_t *out)
{
    if (parse_whole(value, most, out) && *out >= least)
        return true;
    log_error("bad value \"%s\" for option %s; use %s=N with a whole number from %zu to %zu", value,
              name, name, least, most);
    return false;
}

static bool parse_readers(const char *name)
{
    const struct group *group = getgrnam(name);
    size_t number = 0;
    options.has_readers = group || parse_whole(name, (gid_t)-2, &number);
    options.readers = group ? group->gr_gid : (gid_t)number;
    if (!options.has_readers)
        log_error("no group \"%s\" for option readers; create it with groupadd, or give a gid",
                  name);
    return options.has_readers;
}

/* Options of FUSE and of mount that would give a mount of no use. */
static const struct {
    const char *name;
    const char *advice;
} refused_options[] = {
    {"allow_root", "run pmufs as root, with allow_other"},
    {"default_permissions", "drop it, since pmufs checks each caller's rights itself"},
    {"max_read", "drop it"},
    {"ro", "drop it, since events are made with mkdir"},
};

static bool parse_option(const char *option)
{
    size_t length = strcspn(option, "=");
    const char *value = option + length + (option[length] == '=');
    char name[32] = {0};
    for (size_t i = 0; i < length && i < sizeof name - 1; i++)
        name[i] = (char)tolower((unsigned char)option[i]);

    if (strcmp(name, "readers") == 0)
        return parse_readers(value);
    if (strcmp(name, "keep") == 0)
        return parse_number(name, value, 1, KEEP_LIMIT, &options.registry.keep);
    if (strcmp(name, "retain") == 0) {
        size_t seconds = 0;
        bool valid = parse_number(name, value, 0, RETAIN_LIMIT, &seconds);
        options.registry.retain_seconds = (long)seconds;
        return valid;
    }
    for (size_t i = 0; i < RESOURCE_COUNT; i++)
        if (strcmp(name, quotas[i].option) == 0)
            return parse_number(name, value, 0, SIZE_MAX / 2, &quotas[i].limit);
    if (strcasecmp(option, "allow_other") == 0) {
        options.registry.shared = true;
        option = name;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(refused_options); i++) {
        if (strcmp(name, refused_options[i].name) == 0) {
            log_error("option %s is not supported; %s", name, refused_options[i].advice);
            return false;
        }
    }
    return !fuse_opt_add_arg(&options.fuse, "-o") && !fuse_opt_add_arg(&options.fuse, option);
}

static bool parse_option_list(char *list)
{
    char *rest = NULL;
    for (char *option = strtok_r(list, ",\r\n", &rest); option;
         option = strtok_r(NULL, ",\r\n", &rest))
        if (!parse_option(option + strspn(option, " ")))
            return false;
    return true;
}

/* mount -a knows a line of fstab as mounted by its source, and pmufs knows its own by the type. */
static bool name_mount(const char *source)
{
    SCOPED_TEXT name = {0};
    text_printf(&name, "fsname=%s", source);
    char *list = NULL;
    bool added = !name.error && !fuse_opt_add_opt_escaped(&list, text_string(&name)) &&
                 !fuse_opt_add_arg(&options.fuse, "-osubtype=pmufs") &&
                 !fuse_opt_add_arg(&options.fuse, "-o") && !fuse_opt_add_arg(&options.fuse, list);
    free(list);
    return added;
}

/* What people try as a subcommand must not leave a daemon on a new directory of that name. */
static bool is_guessed_command(const char *word)
{
    static const char *const guesses[] = {
        "explain", "help", "list",   "ls",   "mount", "record", "report",  "snapshot",
        "start",   "stat", "status", "stop", "top",   "umount", "unmount", "version"};
    for (size_t i = 0; i < ARRAY_LENGTH(guesses); i++)
        if (strcasecmp(word, guesses[i]) == 0)
            return access(word, F_OK) && errno == ENOENT;
    return false;
}

static int check_combination(void)
{
    if (is_guessed_command(options.mount_point))
        log_error("no command \"%s\" here; see pmufs --help, or write ./%s to mount there",
                  options.mount_point, options.mount_point);
    else if (options.registry.shared && geteuid() != 0)
        log_error("allow_other needs root, to act with each user's rights; use sudo, or drop it");
    else if (options.has_readers && !options.registry.shared)
        log_error("readers cannot enter a private mount; add the option allow_other");
    else
        return KEEP_GOING;
    return EXIT_USAGE;
}

int options_parse(int argc, char **argv)
{
    static const struct option long_options[] = {{"foreground", no_argument, NULL, 'f'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {"version", no_argument, NULL, 'V'},
                                                 {0}};
    if (fuse_opt_add_arg(&options.fuse, "pmufs"))
        return EXIT_FAILURE;
    bool has_options = false;
    for (int letter = 0; (letter = getopt_long(argc, argv, ":fhVo:", long_options, NULL)) != -1;) {
        switch (letter) {
        case 'f':
            options.foreground = true;
            break;
        case 'h':
            print_help();
            return EXIT_SUCCESS;
        case 'V':
            puts("pmufs " PMUFS_VERSION);
            return EXIT_SUCCESS;
        case 'o':
            has_options = true;
            if (!parse_option_list(optarg))
                return EXIT_USAGE;
            break;
        case ':':
            log_error("-o needs a list of options; see pmufs --help");
            return EXIT_USAGE;
        default:
            if (optopt && !strchr("fhV", optopt))
                log_error("unknown option -%c; see pmufs --help", optopt);
            else
                log_error("unknown option %s; see pmufs --help", argv[optind - 1]);
            return EXIT_USAGE;
        }
    }
    /* mount(8) puts a source first, and always gives options; a mistyped subcommand has none. */
    bool has_source = argc - optind == 2 && has_options;
    if (argc - optind > 1 && !has_source) {
        log_error("unexpected argument \"%s\"; give one mount point, or see pmufs --help",
                  argv[optind]);
        return EXIT_USAGE;
    }
    if (optind < argc)
        options.mount_point = argv[argc - 1];
    return name_mount(has_source ? argv[optind] : "pmufs") ? check_combination() : EXIT_FAILURE;
}

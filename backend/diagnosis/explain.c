/* pmufs explain: the error and info of an event, with no mount. */
#include "commands.h"
#include "diagnosis.h"
#include "escape.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ERRNO_LIMIT = 4096,
    GO_ON = -1
};

static const char help[] =
    "usage: pmufs explain [--root DIR] [--target pid|system] [--errno NAME] EVENT\n"
    "\n"
    "Says whether EVENT opens, and if not, why. Prints its error file, then its info file.\n"
    "EVENT may be in perf's spelling, such as cpu/event=0x3c/u.\n"
    "\n"
    "  --root DIR      predict from a tree made by pmufs snapshot, and ask no kernel\n"
    "  --target KIND   pid (the default) counts a process; system counts every CPU\n"
    "  --errno NAME    with --root: the errno that was seen there, such as EINVAL\n"
    "\n"
    "Exits with 0 if the event opens, 1 if it does not, and 2 if the question is faulty.\n";

struct question {
    const char *root;
    enum target_kind kind;
    int seen;
    const char *event;
};

static int complain(const char *before, const char *word, const char *after)
{
    SCOPED_TEXT safe = {0};
    escape_field(&safe, word);
    fprintf(stderr, "pmufs explain: %s%s%s\n", before, text_string(&safe), after);
    return EXIT_USAGE;
}

/* A name in any case, or a number. Returns 0 if it is neither. */
static int parse_errno(const char *word)
{
    if (*word == '-')
        word++;
    if (strcasecmp(word, "ENOTSUP") == 0)
        return EOPNOTSUPP;
    char *end = NULL;
    long number = strtol(word, &end, 10);
    for (int error = 1; error < ERRNO_LIMIT; error++) {
        const char *name = strerrorname_np(error);
        if (name && (strcasecmp(word, name) == 0 || (!*end && number == error)))
            return error;
    }
    return 0;
}

static int take_option(int option, const char *typed, struct question *question)
{
    switch (option) {
    case 'r':
        question->root = optarg;
        return GO_ON;
    case 't':
        if (strcasecmp(optarg, "pid") == 0)
            question->kind = TARGET_PROCESS;
        else if (strcasecmp(optarg, "system") == 0)
            question->kind = TARGET_SYSTEM;
        else
            return complain("--target takes the word pid or system, not '", optarg, "'");
        return GO_ON;
    case 'e':
        question->seen = parse_errno(optarg);
        return question->seen ? GO_ON : complain("'", optarg, "' is not an errno, such as EINVAL");
    case 'h':
        fputs(help, stdout);
        return EXIT_SUCCESS;
    case ':':
        return complain("", typed, " needs a value; see pmufs explain --help");
    default:
        return complain("unknown option ", optopt ? (char[]){'-', (char)optopt, 0} : typed,
                        "; see pmufs explain --help");
    }
}

/* Returns GO_ON or an exit status. */
static int parse_arguments(int argc, char **argv, struct question *question)
{
    static const struct option options[] = {
        {"root", required_argument, NULL, 'r'},
        {"target", required_argument, NULL, 't'},
        {"errno", required_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    optind = 0;
    for (int option = 0; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        int status = take_option(option, argv[optind - 1], question);
        if (status != GO_ON)
            return status;
    }
    if (optind == argc)
        return complain("no event is named; see pmufs explain --help", "", "");
    if (optind + 1 < argc)
        return complain("one event at a time, so '", argv[optind + 1],
                        "' is too many; join a group with +");
    if (question->seen && !question->root)
        return complain("--errno needs --root: on this machine the kernel is asked", "", "");
    question->event = argv[optind];
    return GO_ON;
}

static const char *first_state(const struct spec *spec)
{
    if (spec->onexec)
        return "armed";
    return spec->stopped ? "stopped" : "counting";
}

static int explain_recorded(const struct host *host, const struct question *question,
                            const char *name, struct text *out)
{
    struct findings findings = {0};
    struct spec *spec = NULL;
    int error = -spec_resolve(host, name, question->kind, &spec, &findings);
    if (!error)
        error =
            diagnose_predict(&(struct attempt){.host = host, .spec = spec, .kind = question->kind},
                             question->seen, &findings);
    findings_write(&findings, error, name, NULL, out);
    findings_free(&findings);
    if (!spec) {
        text_add_char(out, '\n');
        findings_write_line(out, "event", name);
        findings_write_line(out, "state", "refused");
        return -error;
    }
    for (size_t i = 0; i < spec->member_count; i++) {
        if (!spec->members[i].hidden) {
            text_add_char(out, '\n');
            spec_write_info(spec, i, error ? "refused" : first_state(spec), out);
        }
    }
    spec_free(spec);
    return -error;
}

static int answer(const struct host *host, const struct question *question)
{
    SCOPED_TEXT directory = {0};
    SCOPED_TEXT out = {0};
    bool converted = spec_directory_name(question->event, &directory);
    const char *name = text_string(&directory);
    int result = question->root ? explain_recorded(host, question, name, &out)
                                : explain_live(name, question->kind, &out);
    if (converted)
        findings_write_line(&out, "directory", name);
    if (out.error || directory.error)
        return complain("", strerror(ENOMEM), "");
    if (fputs(text_string(&out), stdout) < 0 || fflush(stdout))
        return complain("cannot write the answer: ", strerror(errno), "");
    return result ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_explain(int argc, char **argv)
{
    struct question question = {.kind = TARGET_PROCESS};
    int status = parse_arguments(argc, argv, &question);
    if (status != GO_ON)
        return status;
    struct host *host = NULL;
    int result = host_open(question.root, &host);
    if (result) {
        SCOPED_TEXT reason = {0};
        text_printf(&reason, "': %s", strerror(-result));
        return complain("cannot read the host tree '", question.root ? question.root : "/",
                        text_string(&reason));
    }
    if (question.root && !host_has(host, "proc") && !host_has(host, "sys"))
        status =
            complain("'", question.root,
                     "' has neither proc nor sys; name the directory that pmufs snapshot made");
    else
        status = answer(host, &question);
    host_close(host);
    return status;
}

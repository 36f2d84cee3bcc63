#include "process_status.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* The last number on the line that starts with `key`, or `otherwise`. */
static long last_number(const char *status, const char *key, long otherwise)
{
    const char *line = strstr(status, key);
    if (!line)
        return otherwise;
    const char *end = strchrnul(line + 1, '\n');
    const char *tab = memrchr(line, '\t', (size_t)(end - line));
    return tab ? strtol(tab, NULL, 10) : otherwise;
}

/* In `status` a newline is "\n" and a backslash is doubled. */
static void copy_name(char name[PROCESS_NAME_SIZE], const char *at)
{
    for (size_t i = 0; i < PROCESS_NAME_SIZE - 1 && *at && *at != '\n'; i++, at++) {
        bool escaped = *at == '\\' && at[1];
        at += escaped;
        name[i] = *at;
        if (escaped && *at == 'n')
            name[i] = '\n';
    }
}

static bool has_several_numbers(const char *status, const char *key)
{
    const char *line = strstr(status, key);
    return line && line[strlen(key) + strspn(line + strlen(key), "0123456789")] == '\t';
}

int process_status_read(pid_t tid, struct process_status *status)
{
    char path[sizeof "/proc/-2147483648/status"];
    (void)snprintf(path, sizeof path, "/proc/%d/status", tid);
    SCOPED_TEXT text = {0};
    int result = text_read_file(&text, AT_FDCWD, path);
    const char *lines = text_string(&text);
    const char *name = strchr(lines, '\t');
    if (result || !name)
        return result && result != -ENOENT ? result : -ESRCH;

    /* The kernel escapes a newline in the name, so the name cannot pass for another line. */
    bool zombie = strstr(lines, "\nState:\tZ") != NULL;
    *status = (struct process_status){
        .facts.parent = (pid_t)last_number(lines, "\nPPid:", 0),
        .facts.threads = (int)last_number(lines, "\nThreads:", 1) - zombie,
        .facts.leader_gone = zombie,
        .process = (pid_t)last_number(lines, "\nTgid:", 0),
        .inner_pid = (pid_t)last_number(lines, "\nNSpid:", tid),
        .nested = has_several_numbers(lines, "\nNSpid:\t"),
        .file_uid = (uid_t)last_number(lines, "\nUid:", 0),
    };
    copy_name(status->facts.name, name + 1);
    return 0;
}

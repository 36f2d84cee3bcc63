#include "host_copy.h"

#include <errno.h>
#include <ftw.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static struct text root;

const char *host_copy_root(void)
{
    return text_string(&root);
}

void host_copy_make(const char *name)
{
    const char *temporary = getenv("TMPDIR");
    host_copy_discard();
    text_printf(&root, "%s/pmufs-tree-XXXXXX", temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp((char *)host_copy_root()));
    if (!name)
        return;
    SCOPED_TEXT source = {0};
    text_printf(&source, TESTS_DIR "/hosts/%s/.", name);
    const char *arguments[] = {"cp", "-RL", text_string(&source), host_copy_root(), NULL};
    pid_t pid = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&pid, "cp", NULL, NULL, (char **)arguments, environ), 0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

void host_copy_discard(void)
{
    if (root.length)
        remove_path("");
    text_free(&root);
}

struct host *host_copy_open(void)
{
    struct host *host = NULL;
    assert_int_equal(host_open(host_copy_root(), &host), 0);
    return host;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_path(const char *path)
{
    assert_true(root.length > 0);
    SCOPED_TEXT full = {0};
    text_printf(&full, "%s/%s", host_copy_root(), path);
    assert_true(nftw(text_string(&full), remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 ||
                errno == ENOENT);
}

void put_file(const char *path, const char *content)
{
    remove_path(path);
    SCOPED_TEXT full = {0};
    text_printf(&full, "%s/%s", host_copy_root(), path);
    char *name = (char *)text_string(&full);
    for (char *slash = name + root.length; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        assert_true(mkdir(name, 0700) == 0 || errno == EEXIST);
        *slash = '/';
    }
    FILE *file = fopen(name, "we");
    assert_non_null(file);
    fprintf(file, "%s\n", content);
    assert_int_equal(fclose(file), 0);
}

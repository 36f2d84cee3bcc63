#include "tree.h"

#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct text root;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_all(const char *path)
{
    assert_true(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT);
}

static void copy_base(const char *base)
{
    SCOPED_TEXT source = {0};
    text_printf(&source, TESTS_DIR "/hosts/%s/.", base);
    const char *arguments[] = {"cp", "-R", text_string(&source), tree_root(), NULL};
    pid_t pid = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&pid, "cp", NULL, NULL, (char **)arguments, environ), 0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

static void apply(const struct edit *edit)
{
    SCOPED_TEXT path = {0};
    text_printf(&path, "%s/%s", tree_root(), edit->path);
    remove_all(text_string(&path));
    if (!edit->content)
        return;
    for (char *slash = path.data + root.length; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path.data, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path.data, "we");
    assert_non_null(file);
    fprintf(file, "%s\n", edit->content);
    assert_int_equal(fclose(file), 0);
}

struct host *tree_open(const char *base, const struct edit *edits)
{
    const char *temporary = getenv("TMPDIR");
    text_clear(&root);
    text_printf(&root, "%s/pmufs-tree-XXXXXX", temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp((char *)tree_root()));
    if (base)
        copy_base(base);
    for (size_t i = 0; edits && i < EDIT_LIMIT && edits[i].path; i++)
        apply(&edits[i]);
    struct host *host = NULL;
    assert_int_equal(host_open(tree_root(), &host), 0);
    return host;
}

void tree_close(struct host *host)
{
    host_close(host);
    remove_all(tree_root());
}

const char *tree_root(void)
{
    return text_string(&root);
}

void assert_has(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("no \"%s\" in:\n%s", words, text);
}

void assert_findings(const struct findings *findings, const char *causes, const char *words)
{
    SCOPED_TEXT found = {0};
    SCOPED_TEXT blocks = {0};
    for (const struct finding *finding = findings->first; finding; finding = finding->next) {
        text_printf(&found, "%s%s", found.length ? " " : "", finding->cause);
        assert_true(*finding->why && *finding->evidence && *finding->fix && *finding->source);
    }
    findings_write_blocks(findings, &blocks);
    if (strcmp(text_string(&found), causes) != 0)
        fail_msg("expected \"%s\", got \"%s\":%s", causes, text_string(&found),
                 text_string(&blocks));
    if (words)
        assert_has(text_string(&blocks), words);
}

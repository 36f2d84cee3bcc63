#include "tree.h"

struct host *tree_open(const char *base, const struct edit *edits)
{
    host_copy_make(base);
    for (size_t i = 0; edits && i < EDIT_LIMIT && edits[i].path; i++) {
        if (edits[i].content)
            put_file(edits[i].path, edits[i].content);
        else
            remove_path(edits[i].path);
    }
    return host_copy_open();
}

void tree_close(struct host *host)
{
    host_close(host);
    host_copy_discard();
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

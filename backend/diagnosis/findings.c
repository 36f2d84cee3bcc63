#include "findings.h"

#include "escape.h"

#include <stdlib.h>

static const char *const certainty_names[] = {"confirmed", "likely", "note"};

static const char *copy_string(char **storage, const char *string)
{
    const char *copy = *storage;
    *storage = stpcpy(*storage, string) + 1;
    return copy;
}

void findings_add(struct findings *findings, const struct finding *finding)
{
    size_t strings = strlen(finding->why) + strlen(finding->evidence) + strlen(finding->fix) +
                     strlen(finding->source) + 4;
    struct finding *copy = malloc(sizeof *copy + strings);
    if (!copy) {
        findings->incomplete = true;
        return;
    }
    char *storage = (char *)(copy + 1);
    *copy = *finding;
    copy->why = copy_string(&storage, finding->why);
    copy->evidence = copy_string(&storage, finding->evidence);
    copy->fix = copy_string(&storage, finding->fix);
    copy->source = copy_string(&storage, finding->source);

    struct finding **place = &findings->first;
    while (*place && (*place)->certainty <= copy->certainty)
        place = &(*place)->next;
    copy->next = *place;
    *place = copy;
}

void findings_add_all(struct findings *findings, const struct findings *others)
{
    for (const struct finding *other = others->first; other; other = other->next)
        findings_add(findings, other);
    findings->incomplete |= others->incomplete;
}

const struct finding *findings_find(const struct findings *findings, const char *cause)
{
    const struct finding *finding = findings->first;
    while (finding && strcmp(finding->cause, cause) != 0)
        finding = finding->next;
    return finding;
}

void findings_free(struct findings *findings)
{
    while (findings->first) {
        struct finding *next = findings->first->next;
        free(findings->first);
        findings->first = next;
    }
    findings->incomplete = false;
}

void findings_write_line(struct text *out, const char *key, const char *value)
{
    text_printf(out, "%s: ", key);
    escape_field(out, value);
    text_add_char(out, '\n');
}

static void write_block(const struct finding *finding, struct text *out)
{
    text_printf(out, "\ncause: %s\ncertainty: %s\n", finding->cause,
                certainty_names[finding->certainty]);
    findings_write_line(out, "why", finding->why);
    findings_write_line(out, "evidence", finding->evidence);
    findings_write_line(out, "fix", finding->fix);
    findings_write_line(out, "source", finding->source);
}

void findings_write_blocks(const struct findings *findings, struct text *out)
{
    static const struct finding cut_short = {
        .cause = "no-memory",
        .certainty = CERTAINTY_NOTE,
        .why = "pmufs ran out of memory during the diagnosis, so findings may be missing.",
        .evidence = "an allocation failed",
        .fix = "Free some memory and try again.",
        .source = "pmufs",
    };
    for (const struct finding *finding = findings->first; finding; finding = finding->next)
        write_block(finding, out);
    if (findings->incomplete)
        write_block(&cut_short, out);
}

void findings_write(const struct findings *findings, int error, const char *event, const char *path,
                    struct text *out)
{
    const char *name = error ? strerrorname_np(error) : NULL;
    text_printf(out, "errno: %d%s%s\n", error, name ? " " : "", name ? name : "");
    findings_write_line(out, "event", event);
    if (path)
        findings_write_line(out, "path", path);
    findings_write_blocks(findings, out);
}

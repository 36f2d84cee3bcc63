#include "draft.h"

#include "host.h"

void draft_free(struct draft *draft)
{
    text_free(&draft->evidence);
    text_free(&draft->advice);
}

PRINTF_LIKE(3, 0)
static void append(struct text *text, const char *separator, const char *format, va_list arguments)
{
    if (text->length)
        text_add(text, separator);
    text_vprintf(text, format, arguments);
}

void draft_quote(struct draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(&draft->evidence, "; ", format, arguments);
    va_end(arguments);
}

void draft_quote_number(struct draft *draft, const char *name, long value)
{
    if (value != HOST_UNKNOWN)
        draft_quote(draft, "%s is %ld", name, value);
}

void draft_advise(struct draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(&draft->advice, " ", format, arguments);
    va_end(arguments);
}

void draft_file(struct draft *draft, struct findings *findings)
{
    const char *evidence = text_string(&draft->evidence);
    for (const struct finding *other = findings->first; other; other = other->next)
        if (strcmp(other->cause, draft->cause) == 0 && strcmp(other->evidence, evidence) == 0)
            return;

    SCOPED_TEXT fix = {0};
    text_printf(&fix, "%s%s%s", draft->fix ? draft->fix : "",
                draft->fix && draft->advice.length ? " " : "", text_string(&draft->advice));
    if (fix.error || draft->evidence.error || draft->advice.error)
        findings->incomplete = true;
    findings_add(findings, &(struct finding){
                               .cause = draft->cause,
                               .certainty = draft->certainty,
                               .why = draft->why,
                               .evidence = evidence,
                               .fix = text_string(&fix),
                               .source = draft->source,
                           });
}

const char *errno_name(int error)
{
    const char *name = strerrorname_np(error);
    return name ? name : "an unknown errno";
}

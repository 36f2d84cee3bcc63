#include "request.h"

#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>

struct scratch {
    struct scratch *next;
    alignas(max_align_t) char bytes[];
};

int request_end(struct request *request, int result)
{
    while (request->scratch) {
        struct scratch *next = request->scratch->next;
        free(request->scratch);
        request->scratch = next;
    }
    findings_free(&request->findings);
    return request->shortage ? request->shortage : result;
}

void *request_alloc(struct request *request, size_t size)
{
    struct scratch *scratch = malloc(sizeof *scratch + size);
    if (!scratch) {
        request->shortage = -ENOMEM;
        return NULL;
    }
    scratch->next = request->scratch;
    request->scratch = scratch;
    return memset(scratch->bytes, 0, size);
}

const char *request_copy(struct request *request, const char *string, size_t length)
{
    char *copy = request_alloc(request, length + 1);
    return copy ? memcpy(copy, string, length) : "";
}

const char *request_keep(struct request *request, struct text *text)
{
    if (!text->error)
        return request_copy(request, text_string(text), text->length);
    request->shortage = -ENOMEM;
    return "";
}

const char *say(struct request *request, const char *format, ...)
{
    SCOPED_TEXT text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return request_keep(request, &text);
}

void request_report(struct request *request, struct finding finding)
{
    if (!finding.evidence)
        finding.evidence = say(request, "the name is '%s'", request->name);
    if (!finding.source)
        finding.source = "pmufs manual, event names";
    findings_add(&request->findings, &finding);
    if (request->findings.incomplete)
        request->shortage = -ENOMEM;
}

int request_refuse(struct request *request, struct finding finding)
{
    request_report(request, finding);
    return -EINVAL;
}

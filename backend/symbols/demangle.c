#include "symbol_table.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

struct sink {
    struct text *out;
    size_t room;
    jmp_buf full;
};

static void add_piece(const char *piece, size_t length, void *context)
{
    struct sink *sink = context;
    if (length > sink->room)
        length = sink->room;
    text_add_bytes(sink->out, piece, length);
    sink->room -= length;
    /* Back references let a short name stand for gigabytes, and there is no other way to stop. */
    if (!sink->room)
        longjmp(sink->full, 1);
}

typedef int demangler(const char *name, int options, demangle_callbackref add, void *context);

static int copy_name(const char *name, int options, demangle_callbackref add, void *context)
{
    (void)options;
    add(name, strlen(name), context);
    return 1;
}

static bool try_demangler(demangler *run, const char *name, struct text *out)
{
    struct sink sink = {.out = out, .room = NAME_LIMIT + 1};
    if (setjmp(sink.full))
        return true;
    /* No parameter lists, as in perf report. */
    return run(name, DMGL_NO_OPTS, add_piece, &sink) != 0;
}

void demangle(const char *name, struct text *out)
{
    /* Rust's older names are valid C++ too, but would keep their hash. */
    static demangler *const demanglers[] = {rust_demangle_callback, cplus_demangle_v3_callback,
                                            copy_name};
    size_t start = out->length;
    for (size_t i = 0; !try_demangler(demanglers[i], name, out); i++)
        out->length = start;
}

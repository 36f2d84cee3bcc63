/* The helper that reads symbol tables and answers look-ups. Its input may be hostile. */
#include "hash.h"
#include "helper.h"
#include "symbol_table.h"
#include "times.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Beyond this, a file fails to load instead of taking the host's memory. */
#define GROWTH_BYTES ((rlim_t)1 << 30)
/* How long kallsyms is trusted for code that is not built in. */
#define LOADABLE_CODE_NS (5 * SECOND)

enum {
    TABLE_LIMIT = 4096
};

struct loaded {
    struct content content;
    enum object_kind kind;
    uint64_t loaded_ns;
    size_t memory;
    struct symbol_table table;
    UT_hash_handle hh;
};

static struct loaded *all_loaded; /* the oldest first */
static size_t total_memory;

static void unload(struct loaded *loaded)
{
    HASH_DEL(all_loaded, loaded);
    total_memory -= loaded->memory;
    symbol_table_free(&loaded->table);
    free(loaded);
}

static int read_symbols(struct symbol_table *table, const struct parser_request *request, int file)
{
    table->names.limit = request->allowance;
    table->ranges.limit = request->allowance;
    if (request->task == PARSER_LOAD_DEBUG_FILE)
        return symbol_table_read_debug_file(table, file);
    if (request->kind == OBJECT_JIT)
        return symbol_table_read_jit_map(table, file);
    if (request->kind == OBJECT_KERNEL)
        return symbol_table_read_kallsyms(table, file);
    return symbol_table_read_elf(table, file);
}

static struct loaded *add_loaded(const struct parser_request *request)
{
    struct loaded *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return NULL;
    loaded->content = request->content;
    loaded->kind = request->kind;
    loaded->loaded_ns = clock_now_ns();
    HASH_ADD(hh, all_loaded, content, sizeof loaded->content, loaded);
    if (HASH_ADDED(loaded))
        return loaded;
    free(loaded);
    return NULL;
}

static int load(struct loaded *loaded, const struct parser_request *request, int file,
                struct debug_clues *clues)
{
    if (request->task == PARSER_LOAD) {
        if (loaded)
            unload(loaded);
        loaded = add_loaded(request);
    }
    if (!loaded)
        return -ENOMEM;
    int result = read_symbols(&loaded->table, request, file);
    *clues = loaded->table.clues;
    total_memory -= loaded->memory;
    loaded->memory = sizeof *loaded + loaded->table.names.length + loaded->table.ranges.length;
    total_memory += loaded->memory;
    if (loaded->memory > request->allowance)
        result = -EDQUOT;
    if (result && (request->task == PARSER_LOAD || loaded->memory > request->allowance))
        unload(loaded);
    while (all_loaded &&
           (total_memory > request->allowance || HASH_COUNT(all_loaded) > TABLE_LIMIT))
        unload(all_loaded);
    return result;
}

static int look_up(const struct loaded *loaded, const struct parser_request *request,
                   struct text *answers)
{
    if (!loaded)
        return -ENOENT;
    const struct symbol_table *table = &loaded->table;
    bool aged = loaded->kind == OBJECT_KERNEL && table->ranges.length &&
                clock_now_ns() - loaded->loaded_ns > LOADABLE_CODE_NS;
    for (size_t i = 0; i < request->count; i++) {
        const struct range *range = symbol_table_find(table, request->offsets[i]);
        if (aged && (!range || kernel_range_is_loadable(table, range)))
            return -ENOENT;
        uint64_t inside = range ? request->offsets[i] - range->start : 0;
        text_add_bytes(answers, &inside, sizeof inside);
        if (range)
            demangle(table->names.data + range->name, answers);
        text_add_char(answers, '\0');
    }
    return answers->error;
}

static int answer(int socket, const struct parser_request *request, int link)
{
    struct loaded *loaded = NULL;
    HASH_FIND(hh, all_loaded, &request->content, sizeof request->content, loaded);
    struct parser_reply reply = {.result = -EBADF};
    SCOPED_TEXT answers = {0};
    char byte = 0;
    int file = -1;
    if (request->task == PARSER_LOOK_UP) {
        reply.result = look_up(loaded, request, &answers);
    } else if (helper_receive(link, &byte, 1, &file) > 0) {
        reply.result = load(loaded, request, file, &reply.clues);
        close(file);
    }
    reply.memory = total_memory;
    int result = helper_send(socket, &reply, sizeof reply, -1);
    if (!result && !reply.result && request->task == PARSER_LOOK_UP)
        result = bulk_send(socket, &answers);
    return result;
}

static int limit_growth(void)
{
    SCOPED_TEXT sizes = {0};
    int result = text_read_file(&sizes, AT_FDCWD, "/proc/self/statm");
    rlim_t size = strtoull(text_string(&sizes), NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    /* This fails only where the limit is lower already. */
    if (!result)
        setrlimit(RLIMIT_AS, &(struct rlimit){size + GROWTH_BYTES, size + GROWTH_BYTES});
    return result;
}

void parser_serve(int socket)
{
    int result = limit_growth();
    struct parser_request request;
    int link = -1;
    while (!result && helper_receive(socket, &request, sizeof request, &link) > 0) {
        result = answer(socket, &request, link);
        if (link >= 0)
            close(link);
    }
}

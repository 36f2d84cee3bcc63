#include "symbolizer.h"

#include "debug_paths.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    TABLES_BYTES = 256 << 20,
    REGIONS_BYTES = 32 << 20,
    ANSWERS_BYTES = LOOKUP_BATCH * (NAME_LIMIT + 16),
    HELPER_DESCRIPTORS = 2
};

void symbolizer_init(struct symbolizer *symbolizer, const struct credentials *owner,
                     struct account *account)
{
    *symbolizer = (struct symbolizer){
        .owner = owner,
        .tables = {.account = account, .limit = TABLES_BYTES},
        .opener = HELPER_NONE,
        .parser = HELPER_NONE,
    };
}

static void end_helper(struct symbolizer *symbolizer, struct helper *helper)
{
    if (helper->socket < 0)
        return;
    helper_end(helper);
    account_refund(symbolizer->tables.account, RESOURCE_DESCRIPTORS, HELPER_DESCRIPTORS);
    if (helper == &symbolizer->parser)
        budget_refund(&symbolizer->tables, symbolizer->tables.used);
}

void symbolizer_stop(struct symbolizer *symbolizer)
{
    end_helper(symbolizer, &symbolizer->opener);
    end_helper(symbolizer, &symbolizer->parser);
}

bool symbolizer_is_running(const struct symbolizer *symbolizer)
{
    return symbolizer->opener.socket >= 0 || symbolizer->parser.socket >= 0;
}

static int need_helper(struct symbolizer *symbolizer, struct helper *helper)
{
    if (helper->socket >= 0)
        return 0;
    struct account *account = symbolizer->tables.account;
    int result = -EMFILE;
    if (account_charge(account, RESOURCE_DESCRIPTORS, HELPER_DESCRIPTORS) == 0) {
        bool opener = helper == &symbolizer->opener;
        symbolizer->openers_started += opener;
        result = opener ? helper_start(helper, opener_serve, symbolizer->owner)
                        : helper_start(helper, parser_serve, NULL);
        if (result)
            account_refund(account, RESOURCE_DESCRIPTORS, HELPER_DESCRIPTORS);
    }
    if (result)
        symbolizer->start_error = result;
    return result;
}

/* A helper that has crashed, stalled or spoken out of turn is replaced. */
static int check_talk(struct symbolizer *symbolizer, struct helper *helper, int result)
{
    if (result)
        end_helper(symbolizer, helper);
    symbolizer->timeouts += result == -EAGAIN;
    return result;
}

struct exchange {
    const void *request;
    size_t request_size;
    int fd;
    void *reply;
    size_t reply_size;
};

static int talk(struct symbolizer *symbolizer, struct helper *helper,
                const struct exchange *exchange)
{
    int result = need_helper(symbolizer, helper);
    if (result)
        return result;
    result = helper_send(helper->socket, exchange->request, exchange->request_size, exchange->fd);
    if (!result && exchange->reply) {
        ssize_t got = helper_receive(helper->socket, exchange->reply, exchange->reply_size, NULL);
        if (got != (ssize_t)exchange->reply_size)
            result = got < 0 ? (int)got : -EPROTO;
    }
    return check_talk(symbolizer, helper, result);
}

/* -EAGAIN is kept for timeouts. */
static int result_of_reply(int result)
{
    return result > 0 || result == -EAGAIN ? -EIO : result;
}

static int ask_opener(struct symbolizer *symbolizer, const struct opener_request *request, int fd,
                      struct opener_reply *reply)
{
    size_t size = offsetof(struct opener_request, path) + strlen(request->path) + 1;
    int result = talk(symbolizer, &symbolizer->opener,
                      &(struct exchange){request, size, fd, reply, sizeof *reply});
    return result || !reply ? result : result_of_reply(reply->result);
}

static int ask_parser(struct symbolizer *symbolizer, struct parser_request *request, int fd,
                      struct parser_reply *reply)
{
    struct budget *tables = &symbolizer->tables;
    request->allowance = budget_allowance(tables);
    size_t size = offsetof(struct parser_request, offsets) + request->count * sizeof(uint64_t);
    int result = talk(symbolizer, &symbolizer->parser,
                      &(struct exchange){request, size, fd, reply, sizeof *reply});
    if (result)
        return result;
    if (reply->memory < tables->used)
        budget_refund(tables, tables->used - reply->memory);
    else if (reply->memory > tables->used)
        result = budget_charge(tables, reply->memory - tables->used);
    return check_talk(symbolizer, &symbolizer->parser, result) ? result
                                                               : result_of_reply(reply->result);
}

/* If the opener has died since its last answer, another one can answer this as well. */
static int ask_any_opener(struct symbolizer *symbolizer, const struct opener_request *request,
                          struct opener_reply *reply)
{
    int result = ask_opener(symbolizer, request, -1, reply);
    return result == -EPIPE ? ask_opener(symbolizer, request, -1, reply) : result;
}

int symbolizer_read_process(struct symbolizer *symbolizer, pid_t pid, struct process_facts *facts,
                            struct text *regions)
{
    struct opener_request request = {.task = OPENER_READ_PROCESS, .origin.pid = pid};
    struct opener_reply reply = {0};
    int result = ask_any_opener(symbolizer, &request, &reply);
    if (result)
        return result;
    *facts = reply.facts;
    return check_talk(symbolizer, &symbolizer->opener,
                      bulk_receive(symbolizer->opener.socket, regions, REGIONS_BYTES));
}

int symbolizer_open(struct symbolizer *symbolizer, struct object *object, struct opened_file *file)
{
    struct opener_request request = {.task = OPENER_OPEN, .origin = object->origin};
    (void)snprintf(request.path, sizeof request.path, "%s", object->path);
    struct opener_reply reply = {0};
    int result = ask_any_opener(symbolizer, &request, &reply);
    if (result)
        return result;
    *file = reply.file;
    object->held = (struct held_file){symbolizer->openers_started, reply.file.handle};
    return 0;
}

static bool is_held(const struct symbolizer *symbolizer, struct held_file held)
{
    return symbolizer->opener.socket >= 0 && held.helper == symbolizer->openers_started;
}

void symbolizer_close(struct symbolizer *symbolizer, struct held_file held)
{
    if (is_held(symbolizer, held))
        ask_opener(symbolizer,
                   &(struct opener_request){.task = OPENER_CLOSE, .handle = held.handle}, -1, NULL);
}

static int pass_to_parser(struct symbolizer *symbolizer, const struct object *object,
                          struct opener_request *pass, struct parser_reply *loaded)
{
    int link[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, link))
        return -errno;
    pass->handle = object->held.handle;
    struct opener_reply passed = {0};
    int result = ask_opener(symbolizer, pass, link[0], &passed);
    if (!result) {
        struct parser_request load = {
            .task = pass->task == OPENER_PASS ? PARSER_LOAD : PARSER_LOAD_DEBUG_FILE,
            .kind = object->origin.kind,
            .content = object->content,
        };
        result = ask_parser(symbolizer, &load, link[1], loaded);
    }
    close(link[0]);
    close(link[1]);
    return result;
}

/* The parser refuses a file that belongs to another binary. */
static void load_debug_file(struct symbolizer *symbolizer, const struct object *object,
                            const struct debug_clues *clues)
{
    struct opener_request pass = {.task = OPENER_PASS_DEBUG_FILE};
    struct parser_reply loaded;
    for (int number = 0; number < DEBUG_PATH_COUNT && symbolizer->parser.socket >= 0 &&
                         is_held(symbolizer, object->held);
         number++)
        if (debug_path(clues, object->path, number, pass.path) &&
            pass_to_parser(symbolizer, object, &pass, &loaded) == 0)
            return;
}

/* If an earlier opener had the file, it may have been written over since. */
static int open_unchanged(struct symbolizer *symbolizer, struct object *object)
{
    struct opened_file file;
    int result = symbolizer_open(symbolizer, object, &file);
    if (result || object->origin.kind != OBJECT_FILE ||
        memcmp(&file.content, &object->content, sizeof file.content) == 0)
        return result;
    symbolizer_close(symbolizer, object->held);
    object->held = (struct held_file){0};
    return -ESTALE;
}

static int load(struct symbolizer *symbolizer, struct object *object, bool only_if_changed)
{
    int result = is_held(symbolizer, object->held) ? 0 : open_unchanged(symbolizer, object);
    if (result)
        return result;
    struct opener_request pass = {.task = OPENER_PASS, .only_if_changed = only_if_changed};
    struct parser_reply loaded = {0};
    result = pass_to_parser(symbolizer, object, &pass, &loaded);
    if (result)
        return result == -EALREADY ? 0 : result;
    load_debug_file(symbolizer, object, &loaded.clues);
    if (symbolizer->parser.socket >= 0)
        return 0;
    /* A debug file took the parser down, and the binary's own symbols with it. */
    return pass_to_parser(symbolizer, object, &pass, &loaded);
}

static int look_up_loaded(struct symbolizer *symbolizer, const struct object *object,
                          const uint64_t *offsets, size_t count, struct text *answers)
{
    if (symbolizer->parser.socket < 0)
        return -ENOENT;
    struct parser_request request = {
        .task = PARSER_LOOK_UP, .content = object->content, .count = count};
    for (size_t i = 0; i < count; i++)
        request.offsets[i] = offsets[i];
    struct parser_reply reply = {0};
    int result = ask_parser(symbolizer, &request, -1, &reply);
    if (result)
        return result;
    return check_talk(symbolizer, &symbolizer->parser,
                      bulk_receive(symbolizer->parser.socket, answers, ANSWERS_BYTES));
}

int symbolizer_look_up(struct symbolizer *symbolizer, struct object *object,
                       const uint64_t *offsets, size_t count, struct text *answers)
{
    int refreshed = object->origin.kind == OBJECT_JIT ? load(symbolizer, object, true) : 0;
    if (refreshed == -EAGAIN)
        return refreshed;
    int result = look_up_loaded(symbolizer, object, offsets, count, answers);
    /* A parser that has died since its last answer is no fault of this file. */
    if ((result != -ENOENT && result != -EPIPE) || refreshed)
        return result;
    result = load(symbolizer, object, false);
    if (result == -EPIPE && symbolizer->opener.socket < 0)
        result = load(symbolizer, object, false);
    return result ? result : look_up_loaded(symbolizer, object, offsets, count, answers);
}

int symbolizer_load(struct symbolizer *symbolizer, struct object *object)
{
    SCOPED_TEXT no_answers = {0};
    return symbolizer_look_up(symbolizer, object, NULL, 0, &no_answers);
}

const char *symbolizer_next_answer(const struct text *answers, size_t *position, uint64_t *offset)
{
    if (*position + sizeof *offset >= answers->length)
        return NULL;
    memcpy(offset, answers->data + *position, sizeof *offset);
    const char *name = answers->data + *position + sizeof *offset;
    *position += sizeof *offset + strlen(name) + 1;
    return *name ? name : NULL;
}

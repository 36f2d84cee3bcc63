/* The helper that finds a target's files, and holds them for as long as they are mapped. */
#include "hash.h"
#include "helper.h"
#include "protocol.h"
#include "target_files.h"
#include "times.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct held {
    int root; /* of the process that mapped it; also the handle */
    int file; /* -1 for those that are opened each time they are needed */
    enum object_kind kind;
    struct stat seen;
    struct process_status status;
    UT_hash_handle hh;
};

static struct held *all_held;

static int read_process(pid_t pid, struct process_facts *facts, struct text *regions)
{
    struct process_status status;
    int result = process_status_read(pid, &status);
    if (result == -ESRCH) {
        *facts = (struct process_facts){.name = "[unknown]", .leader_gone = true};
        return 0;
    }
    if (result)
        return result;
    *facts = status.facts;
    /* A kernel thread has no mappings, and another user's are not ours to see. */
    int task = proc_open_live_task(pid);
    if (task < 0)
        return 0;
    SCOPED_TEXT maps = {0};
    if (text_read_file(&maps, task, "maps") == 0 && *text_string(&maps))
        result = proc_parse_maps(maps.data, regions);
    close(task);
    return result;
}

static void release(struct held *held)
{
    if (held->root >= 0)
        close(held->root);
    if (held->file >= 0)
        close(held->file);
    free(held);
}

static int find_file(struct held *held, const struct opener_request *request)
{
    if (held->kind == OBJECT_JIT)
        return process_status_read(request->origin.pid, &held->status);
    if (held->kind != OBJECT_FILE)
        return 0;
    held->file = target_open_binary(&request->origin, held->root, request->path);
    if (held->file < 0)
        return held->file;
    return fstat(held->file, &held->seen) ? -errno : 0;
}

static int hold(const struct opener_request *request, struct opened_file *opened)
{
    struct held *held = malloc(sizeof *held);
    if (!held)
        return -ENOMEM;
    *held = (struct held){
        .root = target_open_root(&request->origin), .file = -1, .kind = request->origin.kind};
    int result = held->root < 0 ? held->root : find_file(held, request);
    if (!result) {
        HASH_ADD_INT(all_held, root, held);
        result = HASH_ADDED(held) ? 0 : -ENOMEM;
    }
    if (result) {
        release(held);
        return result;
    }
    opened->handle = held->root;
    opened->content =
        (struct content){held->seen.st_dev, held->seen.st_ino, nanoseconds_of(held->seen.st_ctim)};
    opened->size = (uint64_t)held->seen.st_size;
    return 0;
}

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           nanoseconds_of(before->st_mtim) == nanoseconds_of(now->st_mtim);
}

static int reopen_jit_map(struct held *held, bool only_if_changed)
{
    int file = target_open_jit_map(held->root, &held->status);
    struct stat before = held->seen;
    if (file < 0 || fstat(file, &held->seen) || !only_if_changed ||
        !is_unchanged(&before, &held->seen))
        return file;
    close(file);
    return -EALREADY;
}

/* Returns a new descriptor, or -errno. */
static int open_for_parser(struct held *held, const struct opener_request *request)
{
    if (request->task == OPENER_PASS_DEBUG_FILE)
        return target_open_debug_file(held->root, request->path);
    if (held->kind == OBJECT_JIT)
        return reopen_jit_map(held, request->only_if_changed);
    if (held->kind == OBJECT_VDSO)
        return target_open_vdso();
    struct stat now;
    if (held->kind == OBJECT_FILE && (fstat(held->file, &now) || !is_unchanged(&held->seen, &now)))
        return -ESTALE;
    /* Whether kallsyms shows addresses is settled here, by the rights of whoever opens it. */
    int file = held->kind == OBJECT_FILE ? fcntl(held->file, F_DUPFD_CLOEXEC, 0)
                                         : open("/proc/kallsyms", O_RDONLY | O_CLOEXEC);
    return file < 0 ? -errno : file;
}

static int pass(struct held *held, const struct opener_request *request, int link)
{
    int file = held ? open_for_parser(held, request) : -EBADF;
    if (file < 0)
        return file;
    int result = helper_send(link, "", 1, file);
    close(file);
    return result;
}

static int answer(int socket, const struct opener_request *request, int link)
{
    struct held *held = NULL;
    HASH_FIND_INT(all_held, &request->handle, held);
    struct opener_reply reply = {0};
    SCOPED_TEXT regions = {0};
    switch (request->task) {
    case OPENER_CLOSE:
        if (held) {
            HASH_DEL(all_held, held);
            release(held);
        }
        return 0;
    case OPENER_READ_PROCESS:
        reply.result = read_process(request->origin.pid, &reply.facts, &regions);
        break;
    case OPENER_OPEN:
        reply.result = hold(request, &reply.file);
        break;
    default:
        reply.result = pass(held, request, link);
    }
    int result = helper_send(socket, &reply, sizeof reply, -1);
    if (!result && !reply.result && request->task == OPENER_READ_PROCESS)
        result = bulk_send(socket, &regions);
    return result;
}

void opener_serve(int socket)
{
    /* Paths that are not looked up below a target's root are looked up below this directory. */
    int result = chdir("/");
    struct opener_request request;
    int link = -1;
    while (!result && helper_receive(socket, &request, sizeof request, &link) > 0) {
        result = answer(socket, &request, link);
        if (link >= 0)
            close(link);
    }
}

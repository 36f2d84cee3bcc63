#include "processes.h"

#include "times.h"

#include <errno.h>
#include <stdio.h>

enum {
    MAPPINGS_BYTES = 64 << 20,
    LOCATIONS_BYTES = 64 << 20
};

static struct object *get_pseudo_file(struct processes *processes, enum object_kind kind,
                                      const char *name)
{
    return objects_get(&processes->objects, &(struct origin){.kind = kind}, name);
}

int processes_init(struct processes *processes, struct account *account)
{
    *processes = (struct processes){
        .objects.budget = {.account = account, .limit = MAPPINGS_BYTES},
        .objects.locations.budget = {.account = account, .limit = LOCATIONS_BYTES},
    };
    processes->kernel = get_pseudo_file(processes, OBJECT_KERNEL, "[kernel]");
    processes->vdso = get_pseudo_file(processes, OBJECT_VDSO, "[vdso]");
    processes->unknown = get_pseudo_file(processes, OBJECT_UNKNOWN, "[unknown]");
    if (processes->kernel && processes->vdso && processes->unknown)
        return 0;
    return account_available(account, RESOURCE_SAMPLE_BYTES) < 2 * (size_t)NAME_LIMIT ? -EDQUOT
                                                                                      : -ENOMEM;
}

static void move_to_list(struct process *process, struct process **list)
{
    if (process->list)
        DL_DELETE(*process->list, process);
    process->list = list;
    if (list)
        DL_APPEND(*list, process);
}

static void unmap_everything(struct processes *processes, struct process *process)
{
    address_space_clear(&process->space, &processes->objects);
    objects_put(&processes->objects, process->jit);
    process->jit = NULL;
    process->serial = ++processes->serial;
    move_to_list(process, NULL);
}

static void remove_process(struct processes *processes, struct process *process)
{
    unmap_everything(processes, process);
    HASH_DELETE(hh, processes->table, process);
    budget_free(&processes->objects.budget, process, sizeof *process);
}

void processes_forget(struct processes *processes)
{
    while (processes->table)
        remove_process(processes, processes->table);
}

void processes_distrust(struct processes *processes)
{
    for (struct process *process = processes->table; process; process = process->hh.next) {
        unmap_everything(processes, process);
        process->facts.leader_gone = false;
        move_to_list(process, &processes->unread);
    }
}

void processes_free(struct processes *processes)
{
    processes_forget(processes);
    objects_free(&processes->objects);
}

struct process *processes_find(const struct processes *processes, pid_t pid)
{
    struct process *process = NULL;
    unsigned hash = (unsigned)pid;
    HASH_FIND_BYHASHVALUE(hh, processes->table, &pid, sizeof pid, hash, process);
    return process;
}

struct process *processes_get(struct processes *processes, pid_t pid)
{
    struct process *process = processes_find(processes, pid);
    if (process || pid < 1)
        return process;
    process = budget_alloc(&processes->objects.budget, sizeof *process);
    if (!process)
        return NULL;
    process->pid = pid;
    process->serial = ++processes->serial;
    process->facts = (struct process_facts){.name = "[unknown]", .threads = 1};
    unsigned hash = (unsigned)pid;
    HASH_ADD_BYHASHVALUE(hh, processes->table, pid, sizeof pid, hash, process);
    if (!HASH_ADDED(process)) {
        budget_free(&processes->objects.budget, process, sizeof *process);
        return NULL;
    }
    move_to_list(process, &processes->unread);
    return process;
}

static void need_jit(struct processes *processes, struct process *process)
{
    struct origin origin = {.kind = OBJECT_JIT, .pid = process->pid};
    if (!process->jit)
        process->jit = objects_get(&processes->objects, &origin, "[jit]");
}

void processes_fork(struct processes *processes, pid_t pid, pid_t parent)
{
    struct process *child = processes_find(processes, pid);
    if (pid == parent) {
        if (child)
            child->facts.threads++;
        return;
    }
    if (child)
        remove_process(processes, child);
    const struct process *original = processes_get(processes, parent);
    child = processes_get(processes, pid);
    if (!child || !original)
        return;
    child->facts.parent = parent;
    memcpy(child->facts.name, original->facts.name, sizeof child->facts.name);
    address_space_map_all(&child->space, &processes->objects, &original->space);
    if (original->jit)
        need_jit(processes, child);
    if (original->list != &processes->unread)
        move_to_list(child, NULL);
}

void processes_exec(struct processes *processes, pid_t pid)
{
    struct process *process = processes_get(processes, pid);
    if (!process)
        return;
    unmap_everything(processes, process);
    process->facts.threads = 1;
    process->facts.leader_gone = false;
}

void processes_rename(struct processes *processes, pid_t pid, const char *name)
{
    struct process *process = processes_get(processes, pid);
    if (process) {
        memset(process->facts.name, 0, sizeof process->facts.name);
        (void)snprintf(process->facts.name, sizeof process->facts.name, "%s", name);
    }
}

/* It is kept a little longer, since a CPU's samples go on through the rest of the exit. */
static void end_if_no_thread_is_left(struct processes *processes, struct process *process)
{
    if (!process->facts.leader_gone || process->facts.threads > 0)
        return;
    process->ended_ns = clock_now_ns();
    move_to_list(process, &processes->ended);
    if (process->jit && (process->jit->unnamed || process->jit->missed)) {
        process->jit->load_now = true;
        objects_update(&processes->objects, process->jit);
    }
}

void processes_exit(struct processes *processes, pid_t pid, pid_t tid)
{
    struct process *process = processes_find(processes, pid);
    if (!process)
        return;
    process->facts.threads--;
    process->exits++;
    process->facts.leader_gone |= tid == pid;
    end_if_no_thread_is_left(processes, process);
}

static bool is_anonymous(const char *path)
{
    /* The last four are files that exist only to share or double-map generated code. */
    static const char *const prefixes[] = {"//anon", "/memfd:", "/dev/zero", "/anon_hugepage",
                                           "/SYSV"};
    for (size_t i = 0; i < ARRAY_LENGTH(prefixes); i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return path[0] != '/';
}

static void map_region(struct processes *processes, struct process *process, uint64_t time_ns,
                       const struct region *region, const char *path)
{
    struct mapping mapping = {region->start, region->end, region->offset, NULL};
    struct object *file = NULL;
    /* A 32-bit process has another vDSO than ours, and only such a one has it this low. */
    if (strcmp(path, "[vdso]") == 0 && region->start > UINT32_MAX) {
        mapping.object = processes->vdso;
        mapping.offset = 0;
    } else if (is_anonymous(path)) {
        need_jit(processes, process);
    } else {
        struct origin origin = {OBJECT_FILE, process->pid, process->facts.parent, time_ns, *region};
        file = objects_get(&processes->objects, &origin, path);
        mapping.object = file ? file : processes->unknown;
    }
    address_space_map(&process->space, &processes->objects, &mapping);
    objects_put(&processes->objects, file);
}

void processes_map(struct processes *processes, pid_t pid, uint64_t time_ns,
                   const struct region *region, const char *path)
{
    struct process *process = processes_get(processes, pid);
    if (process)
        map_region(processes, process, time_ns, region, path);
}

void processes_complete(struct processes *processes, struct process *process,
                        const struct process_facts *facts, const char *regions, size_t size)
{
    move_to_list(process, NULL);
    if (!facts)
        return;
    /*
     * /proc may have been read before the latest exits. A thread too many would hold the process's
     * files for good; one too few at worst has it read again.
     */
    bool leader_gone = process->facts.leader_gone;
    process->facts = *facts;
    process->facts.threads -= (int)process->exits;
    process->facts.leader_gone |= leader_gone;
    struct address_space newer = process->space;
    process->space = (struct address_space){0};
    struct region region;
    for (size_t at = 0; at + sizeof region < size;) {
        memcpy(&region, regions + at, sizeof region);
        const char *path = regions + at + sizeof region;
        map_region(processes, process, 0, &region, path);
        at += sizeof region + strlen(path) + 1;
    }
    address_space_map_all(&process->space, &processes->objects, &newer);
    address_space_clear(&newer, &processes->objects);
    end_if_no_thread_is_left(processes, process);
}

void processes_reap(struct processes *processes, uint64_t before_ns)
{
    while (processes->ended && processes->ended->ended_ns < before_ns)
        remove_process(processes, processes->ended);
}

struct location *processes_locate(struct processes *processes, struct process *process,
                                  uint64_t address)
{
    /* Until it is read its samples have no names, so it goes before those that are idle. */
    if (process && process->list == &processes->unread) {
        DL_DELETE(processes->unread, process);
        DL_PREPEND(processes->unread, process);
    }
    const struct mapping *mapping = process ? address_space_find(&process->space, address) : NULL;
    if (mapping && mapping->object)
        return objects_locate(&processes->objects, mapping->object,
                              address - mapping->start + mapping->offset);
    struct object *object = mapping && process->jit ? process->jit : processes->unknown;
    return objects_locate(&processes->objects, object, address);
}

/* The work that needs a helper: reading mappings, opening files and looking up names. */
#include "slow.h"
#include "state.h"

#include <errno.h>

enum {
    /* A larger file takes long to read, and a build gives it a new inode anyway. */
    EARLY_LOAD_BYTES = 16 << 20,
    TIMEOUTS_A_READER_WAITS_FOR = 2
};

static void let_go(struct recorder *recorder)
{
    recorder_unlock(recorder);
    slow_work_ahead();
}

static void read_process(struct recorder *recorder, struct process *unread)
{
    unread->exits = 0;
    pid_t pid = unread->pid;
    uint64_t serial = unread->serial;
    struct process_facts facts;
    SCOPED_TEXT regions = {0};
    let_go(recorder);
    int result = symbolizer_read_process(&recorder->symbolizer, pid, &facts, &regions);
    recorder_lock(recorder);

    /* If /proc showed it after an exec, the record of that is in a ring by now. */
    recorder_drain(recorder);
    struct processes *processes = &recorder->recording.processes;
    struct process *process = processes_find(processes, pid);
    if (process && process->serial == serial && process->list == &processes->unread)
        processes_complete(processes, process, result ? NULL : &facts, regions.data,
                           regions.length);
}

static void open_object(struct recorder *recorder, struct object *object)
{
    struct opened_file file;
    let_go(recorder);
    int result = symbolizer_open(&recorder->symbolizer, object, &file);
    recorder_lock(recorder);
    object->opened = true;
    object->nameless = result != 0;
    if (!result && object->origin.kind == OBJECT_FILE) {
        /* From here on it shares its locations with every other mapping of the same bytes. */
        object->content = file.content;
        object->load_now = object_may_be_rewritten(object) && file.size <= EARLY_LOAD_BYTES;
    }
    objects_update(&recorder->recording.processes.objects, object);
}

/* Takes the answers for the first locations of a list, and returns the rest of the list. */
static struct location *give_names(struct objects *objects, struct object *object,
                                   struct location *list, size_t count, const struct text *answers,
                                   bool ask_again)
{
    size_t position = 0;
    for (size_t i = 0; i < count; i++) {
        struct location *location = list;
        list = location->next;
        uint64_t offset = 0;
        const char *name = symbolizer_next_answer(answers, &position, &offset);
        const struct symbol *symbol =
            name ? locations_symbol(&objects->locations, name, object->path) : NULL;
        if (symbol) {
            location->symbol = symbol;
            location->symbol_offset = offset;
            location->named = true;
        } else if (ask_again || name) {
            LL_PREPEND(object->missed, location);
        }
    }
    return list;
}

static void name_locations(struct recorder *recorder, struct object *object)
{
    struct objects *objects = &recorder->recording.processes.objects;
    if (!object->opened && object->unnamed)
        open_object(recorder, object);
    struct location *list = objects_take_unnamed(objects, object);
    while (list && !object->nameless) {
        uint64_t offsets[LOOKUP_BATCH];
        size_t count = 0;
        for (const struct location *at = list; at && count < LOOKUP_BATCH; at = at->next)
            offsets[count++] = at->place.offset;
        SCOPED_TEXT answers = {0};
        let_go(recorder);
        int result = symbolizer_look_up(&recorder->symbolizer, object, offsets, count, &answers);
        recorder_lock(recorder);
        /* A JIT map grows, and a shortage passes. Anything else would only fail again. */
        bool ask_again = (object->origin.kind == OBJECT_JIT && result != -EAGAIN) ||
                         result == -EDQUOT || result == -ENOMEM || result == -EMFILE;
        list = give_names(objects, object, list, count, &answers, ask_again);
        object->nameless = result && !ask_again;
    }
    objects_update(objects, object);
}

static void load_object(struct recorder *recorder, struct object *object)
{
    object->load_now = false;
    let_go(recorder);
    int result = symbolizer_load(&recorder->symbolizer, object);
    recorder_lock(recorder);
    object->nameless |= result == -EAGAIN;
    objects_update(&recorder->recording.processes.objects, object);
}

static void close_object(struct recorder *recorder, struct object *object)
{
    struct objects *objects = &recorder->recording.processes.objects;
    objects_retry_missed(objects, object);
    name_locations(recorder, object);
    struct held_file held = object->held;
    objects_remove(objects, object);
    let_go(recorder);
    symbolizer_close(&recorder->symbolizer, held);
    recorder_lock(recorder);
}

bool naming_do_chore(struct recorder *recorder, enum chore least)
{
    const struct processes *processes = &recorder->recording.processes;
    struct object *object = objects_next_chore(&processes->objects);
    if (atomic_load(&recorder->closing))
        return false;
    if (processes->unread)
        read_process(recorder, processes->unread);
    else if (!object || object->chore > least)
        return false;
    else if (object->chore == CHORE_OPEN)
        open_object(recorder, object);
    else if (object->chore == CHORE_LOAD)
        load_object(recorder, object);
    else
        close_object(recorder, object);
    return true;
}

void naming_catch_up(struct recorder *recorder)
{
    const struct objects *objects = &recorder->recording.processes.objects;
    const struct object *last = objects->with_unnamed ? objects->with_unnamed->prev_unnamed : NULL;
    unsigned patience = recorder->symbolizer.timeouts + TIMEOUTS_A_READER_WAITS_FOR;
    for (struct object *object = NULL; object != last && recorder->symbolizer.timeouts < patience &&
                                       !atomic_load(&recorder->closing);) {
        object = objects->with_unnamed;
        name_locations(recorder, object);
    }
    /* A reader can come after the worker's last run, and start the helpers again. */
    if (recorder->finished && symbolizer_is_running(&recorder->symbolizer))
        worker_schedule(&recorder->worker, 0);
}

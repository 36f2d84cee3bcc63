#include "recording.h"

#include <sys/sysmacros.h>

enum {
    STACKS_BYTES = 64 << 20
};

/* The fixed parts of the kernel's records, as perf_event_open(2) gives them. */
struct task_record {
    struct perf_event_header header;
    pid_t pid, parent_pid;
    pid_t tid, parent_tid;
};

struct comm_record {
    struct perf_event_header header;
    pid_t pid, tid;
    char name[];
};

struct mmap2_record {
    struct perf_event_header header;
    pid_t pid, tid;
    uint64_t address, length, offset;
    uint32_t major, minor;
    uint64_t inode, generation;
    uint32_t protection, flags;
    char path[];
};

struct lost_record {
    struct perf_event_header header;
    uint64_t id, lost;
};

struct lost_samples_record {
    struct perf_event_header header;
    uint64_t lost;
};

int recording_init(struct recording *recording, const struct recorder_options *options)
{
    *recording = (struct recording){
        .layout = layout_of(options->attr),
        .many_processes = options->pid < 0,
        .stacks.budget = {.account = options->account, .limit = STACKS_BYTES},
    };
    recording->has_stacks =
        recording->many_processes || (recording->layout.fields & PERF_SAMPLE_CALLCHAIN);
    sample_log_init(&recording->log, &recording->layout, options->keep, options->account);
    return processes_init(&recording->processes, options->account);
}

void recording_reset(struct recording *recording)
{
    sample_log_clear(&recording->log);
    stacks_clear(&recording->stacks);
    struct location *location = recording->processes.objects.locations.table;
    for (; location; location = location->hh.next)
        location->tally = (struct tally){0};
    recording->first_sample = recording->log.end;
    recording->throttles = 0;
    recording->lost_in_rings = 0;
    recording->lost_in_hardware = 0;
    recording->unlocated = (struct tally){0};
    recording->unstacked = (struct tally){0};
}

void recording_free(struct recording *recording)
{
    recording_reset(recording);
    processes_free(&recording->processes);
}

static struct location *locate(struct processes *processes, struct process *process,
                               uint64_t context, uint64_t address)
{
    if (context == PERF_CONTEXT_KERNEL)
        return objects_locate(&processes->objects, processes->kernel, address);
    return processes_locate(processes, context == PERF_CONTEXT_USER ? process : NULL, address);
}

static uint64_t context_of(const struct perf_event_header *record)
{
    switch (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
    case PERF_RECORD_MISC_KERNEL:
        return PERF_CONTEXT_KERNEL;
    case PERF_RECORD_MISC_USER:
        return PERF_CONTEXT_USER;
    default:
        return PERF_CONTEXT_GUEST;
    }
}

/* A stack being followed from its outermost frame. */
struct descent {
    struct stacks *stacks;
    struct frame *frame;
    bool failed;
};

static void descend(struct descent *descent, const struct location *location)
{
    if (!descent->failed)
        descent->frame = stacks_enter(descent->stacks, descent->frame, location);
    descent->failed = !descent->frame;
}

static void descend_callers(struct descent *descent, struct processes *processes,
                            struct process *process, struct call_chain chain, uint64_t own_context)
{
    /* The chain is a run of addresses for each context, and each run follows its marker. */
    for (size_t end = chain.count; end > 0;) {
        size_t start = end;
        while (start > 0 && chain.entries[start - 1] < PERF_CONTEXT_MAX)
            start--;
        if (start == 0)
            return;
        uint64_t context = chain.entries[start - 1];
        /* A return address can lie in the next function; the byte before it is in the call. */
        for (size_t i = end; i > start + 1 && !descent->failed; i--)
            if (chain.entries[i - 1])
                descend(descent, locate(processes, process, context, chain.entries[i - 1] - 1));
        /* In the sample's own context, its ip is more precise than the chain's first address. */
        if (start < end && context != own_context && !descent->failed)
            descend(descent, locate(processes, process, context, chain.entries[start]));
        end = start - 1;
    }
}

static const char *process_name(const struct process *process, pid_t pid)
{
    /* The idle task, and every process outside the daemon's pid namespace. */
    static const char unnumbered[PROCESS_NAME_SIZE] = "[pid 0]";
    static const char unknown[PROCESS_NAME_SIZE] = "[unknown]";
    if (process)
        return process->facts.name;
    return pid == 0 ? unnumbered : unknown;
}

static void add_sample(struct recording *recording, int cpu, const struct perf_event_header *record)
{
    struct sample sample = {.cpu = cpu};
    struct call_chain chain;
    if (!layout_decode(&recording->layout, record, &sample, &chain))
        return;
    struct processes *processes = &recording->processes;
    struct process *process = processes_get(processes, sample.pid);
    uint64_t context = context_of(record);
    struct location *location = locate(processes, process, context, sample.ip);
    sample.location = location;
    sample_log_add(&recording->log, &sample);
    struct tally one = {1, recording->layout.weighted ? sample.period : 1};
    tally_add(location ? &location->tally : &recording->unlocated, one);
    if (!recording->has_stacks && location)
        return;

    struct descent descent = {.stacks = &recording->stacks};
    if (recording->many_processes)
        descend(&descent, locations_of_process(&processes->objects.locations,
                                               process_name(process, sample.pid)));
    descend_callers(&descent, processes, process, chain, context);
    descend(&descent, location);
    tally_add(descent.frame ? &descent.frame->tally : &recording->unstacked, one);
}

/* Whether the record is long enough for its fixed part, and the string after that ends in it. */
static bool holds_string(const struct perf_event_header *record, size_t offset)
{
    return record->size > offset &&
           memchr((const char *)record + offset, '\0', record->size - offset);
}

static void add_mapping(struct processes *processes, const struct mmap2_record *map,
                        uint64_t time_ns)
{
    struct region region = {
        .start = map->address,
        .end = map->address + map->length,
        .offset = map->offset,
        .file = {makedev(map->major, map->minor), map->inode, map->generation},
    };
    processes_map(processes, map->pid, time_ns, &region, map->path);
}

static void add_name(struct processes *processes, const struct comm_record *comm)
{
    if (comm->header.misc & PERF_RECORD_MISC_COMM_EXEC)
        processes_exec(processes, comm->pid);
    if (comm->pid == comm->tid)
        processes_rename(processes, comm->pid, comm->name);
}

static void add_tracking(struct processes *processes, const struct perf_event_header *record,
                         uint64_t time_ns)
{
    const struct task_record *task = (const struct task_record *)record;
    if (record->type == PERF_RECORD_MMAP2 && holds_string(record, sizeof(struct mmap2_record)))
        add_mapping(processes, (const struct mmap2_record *)record, time_ns);
    else if (record->type == PERF_RECORD_COMM && holds_string(record, sizeof(struct comm_record)))
        add_name(processes, (const struct comm_record *)record);
    else if (record->type == PERF_RECORD_FORK && record->size >= sizeof *task)
        processes_fork(processes, task->pid, task->parent_pid);
    else if (record->type == PERF_RECORD_EXIT && record->size >= sizeof *task)
        processes_exit(processes, task->pid, task->tid);
}

void recording_add(struct recording *recording, const struct ring *ring,
                   const struct perf_event_header *record)
{
    if (ring->role == RING_TRACKING) {
        add_tracking(&recording->processes, record, ring->time_ns);
    } else if (record->type == PERF_RECORD_SAMPLE) {
        add_sample(recording, ring->cpu, record);
    } else if (record->type == PERF_RECORD_THROTTLE) {
        recording->throttles++;
    } else if (record->type == PERF_RECORD_LOST_SAMPLES) {
        uint64_t lost = ((const struct lost_samples_record *)record)->lost;
        recording->ever_lost += lost;
        recording->lost_in_hardware += lost;
    } else if (record->type == PERF_RECORD_LOST && record->size >= sizeof(struct lost_record)) {
        uint64_t lost = ((const struct lost_record *)record)->lost;
        recording->ever_lost += lost;
        if (ring->tail != ring->reset_at)
            recording->lost_in_rings += lost;
    }
}

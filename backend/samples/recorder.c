/* A recorder from its making to its end, and its totals. */
#include "slow.h"
#include "state.h"

#include <dirent.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    TRACKING_RING = 128 << 10,
    USUAL_RING = 512 << 10, /* what the kernel lets any user lock for each CPU */
    LARGEST_RING = 2 << 20,
    ALL_LARGE_RINGS = 16 << 20
};

/* Room for a second of samples, within what the user can have on every CPU. */
static size_t choose_ring_size(const struct perf_event_attr *attr, struct account *account)
{
    size_t cpus = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    size_t sample_size = attr->sample_type & PERF_SAMPLE_CALLCHAIN ? 512 : 64;
    size_t size = geteuid() == 0 ? LARGEST_RING : USUAL_RING;
    while (size > USUAL_RING && size * cpus > ALL_LARGE_RINGS)
        size /= 2;
    while (size > TRACKING_RING && attr->freq && size / 2 / sample_size >= attr->sample_freq)
        size /= 2;
    size_t share = account_available(account, RESOURCE_SAMPLE_BYTES) / 4;
    while (size * cpus > share)
        size /= 2;
    return size;
}

int recorder_new(const struct recorder_options *options, struct recorder **out)
{
    struct recorder *recorder = malloc(sizeof *recorder);
    if (!recorder)
        return -ENOMEM;
    *recorder = (struct recorder){
        .pid = options->pid,
        .ring_size = choose_ring_size(options->attr, options->account),
        .watch = {.ready = recorder_ring_is_ready, .context = recorder},
        .naming = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .wake_returned = PTHREAD_COND_INITIALIZER,
        .rings.budget = {.account = options->account, .limit = SIZE_MAX},
    };
    worker_init(&recorder->worker, recorder_work, recorder);
    symbolizer_init(&recorder->symbolizer, options->owner, options->account);
    int result = recording_init(&recorder->recording, options);
    if (!result)
        result = watch_start(&recorder->watch);
    if (result)
        recorder_free(recorder);
    else
        *out = recorder;
    return result;
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    slow_work_ahead();
    atomic_store(&recorder->closing, true);
    watch_stop(&recorder->watch);
    worker_stop(&recorder->worker);
    symbolizer_stop(&recorder->symbolizer);
    for (size_t i = 0; i < recorder->rings.count; i++)
        watch_remove(recorder->rings.all[i].fd);
    rings_free(&recorder->rings);
    recording_free(&recorder->recording);
    free(recorder);
}

void recorder_prepare(const struct recorder *recorder, enum ring_role role,
                      struct perf_event_attr *attr)
{
    layout_prepare(&recorder->recording.layout, role, attr);
}

static int add_ring(struct recorder *recorder, enum ring_role role, int cpu, int fd)
{
    size_t size = recorder->ring_size;
    if (role == RING_TRACKING && size > TRACKING_RING)
        size = TRACKING_RING;
    int result = rings_add(&recorder->rings, role, cpu, fd, size);
    if (!result && (result = watch_add(&recorder->watch, fd)))
        rings_remove(&recorder->rings, rings_find(&recorder->rings, role, cpu));
    return result;
}

int recorder_attach(struct recorder *recorder, enum ring_role role, int cpu, int fd)
{
    slow_work_ahead();
    recorder_lock(recorder);
    const struct ring *ring = rings_find(&recorder->rings, role, cpu);
    int result = 0;
    if (!ring)
        result = add_ring(recorder, role, cpu, fd);
    else if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
        result = -errno;
    recorder_unlock(recorder);
    return result;
}

void recorder_detach(struct recorder *recorder, enum ring_role role, int cpu)
{
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    bool tracking = false;
    for (size_t i = recorder->rings.count; i-- > 0;) {
        struct ring *ring = &recorder->rings.all[i];
        if (ring->role == role && (cpu < 0 || ring->cpu == cpu)) {
            watch_remove(ring->fd);
            rings_remove(&recorder->rings, ring);
        } else if (ring->role == RING_TRACKING) {
            tracking = true;
        }
    }
    recorder->tracking_lapsed |= !tracking;
    recorder_unlock(recorder);
}

static int add_every_process(struct processes *processes)
{
    DIR *directory = opendir("/proc");
    if (!directory)
        return -errno;
    for (const struct dirent *entry = NULL; (entry = readdir(directory));)
        processes_get(processes, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(directory);
    return 0;
}

/* Opens the mapped files before the caller's next step can delete them. */
static int await_mappings(struct recorder *recorder)
{
    recorder_lock_both(recorder);
    /* A busy host makes new chores without end, and a stalled helper is slow over each. */
    uint64_t deadline = clock_now_ns() + 2 * SECOND;
    while (!recorder->symbolizer.start_error && clock_now_ns() < deadline &&
           naming_do_chore(recorder, CHORE_OPEN))
        continue;
    int result = recorder->symbolizer.start_error;
    recorder->symbolizer.start_error = 0;
    recorder_schedule_chores(recorder);
    recorder_unlock_both(recorder);
    return result;
}

int recorder_begin(struct recorder *recorder)
{
    slow_work_ahead();
    struct processes *processes = &recorder->recording.processes;
    recorder_lock(recorder);
    if (recorder->tracking_lapsed)
        processes_forget(processes);
    bool resuming = recorder->finished;
    recorder->tracking_lapsed = false;
    recorder->finished = false;
    int result = 0;
    if (recorder->pid < 0)
        result = add_every_process(processes);
    else if (!processes_get(processes, recorder->pid))
        result = -ENOMEM;
    if (resuming)
        recorder_schedule_chores(recorder);
    recorder_unlock(recorder);
    return result || resuming ? result : await_mappings(recorder);
}

void recorder_finish(struct recorder *recorder)
{
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    recorder->finished = true;
    processes_forget(&recorder->recording.processes);
    streams_end(recorder);
    /* The last names are looked up there, so that a stalled helper cannot hold the caller. */
    worker_schedule(&recorder->worker, 0);
    recorder_unlock(recorder);
}

void recorder_set_stopped(struct recorder *recorder, bool stopped)
{
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    recorder->stopped = stopped;
    recorder_unlock(recorder);
}

/* Newer kernels also count periods that a clock's timer was too late for, and never sampled. */
static uint64_t kernel_lost(const struct recorder *recorder)
{
    bool could_be_real = !recorder->recording.layout.timed || recorder->rings.were_full;
    return could_be_real ? recorder->kernel_lost : 0;
}

void recorder_reset(struct recorder *recorder)
{
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    for (size_t i = 0; i < recorder->rings.count; i++)
        recorder->rings.all[i].reset_at = recorder->rings.all[i].tail;
    /* Whoever waits for a helper still needs the locations, and must not hold the caller up. */
    if (pthread_mutex_trylock(&recorder->naming) == 0) {
        objects_clear_locations(&recorder->recording.processes.objects);
        pthread_mutex_unlock(&recorder->naming);
    }
    recording_reset(&recorder->recording);
    recorder->kernel_lost_earlier += kernel_lost(recorder);
    recorder->kernel_lost = 0;
    recorder->rings.were_full = false;
    recorder_unlock(recorder);
}

void recorder_set_lost(struct recorder *recorder, uint64_t lost)
{
    recorder_lock(recorder);
    recorder->kernel_counts_lost = true;
    recorder->kernel_lost = lost;
    recorder_unlock(recorder);
}

uint64_t recorder_lost(const struct recorder *recorder)
{
    const struct recording *recording = &recorder->recording;
    return recording->lost_in_hardware +
           (recorder->kernel_counts_lost ? kernel_lost(recorder) : recording->lost_in_rings);
}

uint64_t recorder_ever_lost(const struct recorder *recorder)
{
    uint64_t counted = recorder->kernel_lost_earlier + kernel_lost(recorder);
    return counted > recorder->recording.ever_lost ? counted : recorder->recording.ever_lost;
}

void recorder_totals(struct recorder *recorder, struct sample_totals *out)
{
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    const struct recording *recording = &recorder->recording;
    *out = (struct sample_totals){
        .samples = recording->log.end - recording->first_sample,
        .lost = recorder_lost(recorder),
        .throttles = recording->throttles,
        .unrecorded = recording->unstacked.samples,
    };
    recorder_unlock(recorder);
}

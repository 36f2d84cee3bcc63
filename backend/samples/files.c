/* The files that give everything up to the moment of the read. */
#include "lines.h"
#include "reports.h"
#include "slow.h"
#include "state.h"

/* For a reader with no quota: the target chooses how long its names and stacks are. */
#define LARGEST_FILE ((size_t)1 << 30)

/* How much of the recording has its names. Samples keep coming while those are looked up. */
struct named {
    uint64_t samples;
    size_t locations;
};

/* Takes both locks. */
static struct named name_everything(struct recorder *recorder)
{
    struct recording *recording = &recorder->recording;
    struct objects *objects = &recording->processes.objects;
    slow_work_ahead();
    recorder_lock_both(recorder);
    recorder_drain(recorder);
    objects_retry_missed(objects, NULL);
    /* The first round loads symbol tables; the second is short, so little comes in meanwhile. */
    unsigned timeouts = recorder->symbolizer.timeouts;
    naming_catch_up(recorder);
    recorder_drain(recorder);
    struct named named = {recording->log.end, HASH_COUNT(objects->locations.table)};
    recording->stacks.named = HASH_COUNT(recording->stacks.table);
    if (recorder->symbolizer.timeouts == timeouts)
        naming_catch_up(recorder);
    return named;
}

static void write_lines(struct recorder *recorder, struct text *out)
{
    uint64_t end = name_everything(recorder).samples;
    struct recording *recording = &recorder->recording;
    uint64_t first = recording->log.first;
    lines_write_header(out);
    lines_write_missing("dropped", first - recording->first_sample, out);
    lines_write_missing("lost", recorder_lost(recorder), out);
    struct line_writer writer = {.layout = &recording->layout, .out = out};
    for (uint64_t number = first; number < end && !out->error; number++)
        lines_write_sample(&writer, sample_log_at(&recording->log, number));
    recorder_unlock_both(recorder);
}

static void write_report(struct recorder *recorder, enum sample_file file, const char *title,
                         struct text *out)
{
    struct named named = name_everything(recorder);
    struct call_tree tree = {0};
    int result =
        file == SAMPLE_FILE_PROFILE || !recorder->recording.has_stacks
            ? call_tree_of_locations(&tree, &recorder->recording, named.locations)
            : call_tree_of_stacks(&tree, &recorder->recording, recorder->recording.stacks.named);
    recorder_unlock(recorder);
    if (result)
        out->error = result;
    else if (file == SAMPLE_FILE_PROFILE)
        report_profile(&tree, out);
    else if (file == SAMPLE_FILE_FOLDED)
        report_folded(&tree, out);
    else
        report_flame(&tree, title, out);
    pthread_mutex_unlock(&recorder->naming);
    call_tree_free(&tree);
}

int recorder_write(struct recorder *recorder, enum sample_file file, const char *title,
                   struct text *out)
{
    if (!out->limit || out->limit > LARGEST_FILE)
        out->limit = LARGEST_FILE;
    if (file == SAMPLE_FILE_SAMPLES)
        write_lines(recorder, out);
    else
        write_report(recorder, file, title, out);
    return out->error;
}

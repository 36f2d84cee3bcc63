#include "records.h"

#include "spec.h"

/* PERF_RECORD_MMAP2: header, ids, range, file, protection, eight bytes of name, and the time. */
enum {
    SHORTEST_MAPPING_RECORD = 8 + 8 + 24 + 24 + 8 + 8 + 8
};

/* The kernel's timer is never set shorter, though samples report the period that was asked for. */
enum {
    SHORTEST_CLOCK_PERIOD_NS = 10000
};

struct layout layout_of(const struct perf_event_attr *attr)
{
    /*
     * Asked for the period, the kernel samples every occurrence of a software event, whatever its
     * fixed period (perf_swevent_event). At period 1 that is right, and gives the amount that
     * some tracepoints add at once. A clock has a timer instead, and newer kernels let a late
     * sample stand for several periods.
     */
    bool timed = attr_is_clock(attr);
    bool varies = attr->freq || attr->sample_period == 1 || timed;
    return (struct layout){
        .fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                  (varies ? PERF_SAMPLE_PERIOD : 0) |
                  (attr->sample_type & (MEMORY_FIELDS | PERF_SAMPLE_CALLCHAIN)),
        .period = attr->sample_period,
        .tracker_config = attr_companion(attr),
        .timed = timed,
        /* A late sample of a clock does not tell where the missed periods were spent. */
        .weighted = varies && !timed,
    };
}

void layout_prepare(const struct layout *layout, enum ring_role role, struct perf_event_attr *attr)
{
    attr->sample_id_all = 1;
    attr->watermark = 1;
    if (role == RING_SAMPLES) {
        attr->sample_type = attr->sample_period ? layout->fields : PERF_SAMPLE_TIME;
        attr->wakeup_watermark = 0; /* half of the ring, whatever size it gets */
        return;
    }
    attr->sample_type = PERF_SAMPLE_TIME;
    attr->config = layout->tracker_config;
    /*
     * Every mapping wakes the daemon, to open the file while it is there. The kernel cannot report
     * mappings without forks and exits; those are shorter, so it takes two or three for a wake-up.
     */
    attr->wakeup_watermark = SHORTEST_MAPPING_RECORD - 1;
    attr->mmap = 1;
    attr->mmap2 = 1;
    attr->comm = 1;
    attr->comm_exec = 1;
    attr->task = 1;
}

struct words {
    const uint64_t *next;
    size_t left;
    bool overrun;
};

static const uint64_t *take_words(struct words *words, uint64_t count)
{
    if (count > words->left) {
        words->overrun = true;
        return NULL;
    }
    const uint64_t *first = words->next;
    words->next += count;
    words->left -= count;
    return first;
}

static uint64_t take_word(struct words *words, bool present, uint64_t otherwise)
{
    const uint64_t *word = present ? take_words(words, 1) : NULL;
    return word ? *word : otherwise;
}

bool layout_decode(const struct layout *layout, const struct perf_event_header *record,
                   struct sample *sample, struct call_chain *chain)
{
    struct words words = {.next = (const uint64_t *)(record + 1),
                          .left = (record->size - sizeof *record) / sizeof(uint64_t)};
    uint64_t fields = layout->fields;
    sample->ip = take_word(&words, true, 0);
    uint64_t both = take_word(&words, true, 0);
    pid_t ids[2];
    memcpy(ids, &both, sizeof ids);
    sample->pid = ids[0];
    sample->tid = ids[1];
    sample->time_ns = take_word(&words, true, 0);
    sample->address = take_word(&words, fields & PERF_SAMPLE_ADDR, 0);
    sample->period = take_word(&words, fields & PERF_SAMPLE_PERIOD, layout->period);
    if (layout->timed && sample->period < SHORTEST_CLOCK_PERIOD_NS)
        sample->period = SHORTEST_CLOCK_PERIOD_NS;
    chain->count = take_word(&words, fields & PERF_SAMPLE_CALLCHAIN, 0);
    chain->entries = take_words(&words, chain->count);
    sample->weight = take_word(&words, fields & PERF_SAMPLE_WEIGHT, 0);
    sample->source = take_word(&words, fields & PERF_SAMPLE_DATA_SRC, 0);
    return !words.overrun;
}

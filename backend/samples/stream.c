#include "lines.h"
#include "slow.h"
#include "state.h"

#include <errno.h>

/* The rings wake nobody until they are half full, so waiting readers have them polled. */
#define POLL_NS (25 * MILLISECOND)
/* Keeps a fast reader from taking a busy event's samples one read at a time. */
#define BATCH_NS (10 * MILLISECOND)
/* An older sample may still be on its way from another CPU. */
#define SETTLE_NS MILLISECOND

struct stream {
    struct recorder *recorder;
    void (*wake)(void *context);
    void *context;
    uint64_t position;
    uint64_t end;       /* UINT64_MAX until the recorder finishes */
    uint64_t lost_seen; /* of the recorder's losses in the kernel */
    bool waiting;       /* a read has given -EAGAIN, and `wake` has not been called since */
    bool overtaken;     /* a later read has taken what that one was waiting for */
    bool waking;
    struct stream *prev, *next;
};

/*
 * Makes the latest samples streamable, unless someone else is talking to the helpers. Only the
 * worker waits for names: a reader could not be interrupted meanwhile, and may have O_NONBLOCK.
 */
static void advance(struct recorder *recorder, bool is_worker)
{
    uint64_t now = clock_now_ns();
    if ((now - recorder->streamable_ns < BATCH_NS && !recorder->finished) ||
        pthread_mutex_trylock(&recorder->naming))
        return;
    recorder_drain(recorder);
    struct sample_log *log = &recorder->recording.log;
    uint64_t end = log->end;
    while (!recorder->finished && end > log->first && end > log->sealed &&
           sample_log_at(log, end - 1)->time_ns - (now - SETTLE_NS) < SECOND)
        end--;
    log->sealed = end;
    if (is_worker)
        naming_catch_up(recorder);
    if (!is_worker && recorder->recording.processes.objects.with_unnamed) {
        worker_schedule(&recorder->worker, 0);
    } else if (end > recorder->streamable) {
        recorder->streamable = end;
        recorder->streamable_ns = now;
    }
    pthread_mutex_unlock(&recorder->naming);
}

static bool is_ready(const struct stream *stream)
{
    return stream->position < stream->recorder->streamable || stream->position >= stream->end ||
           stream->lost_seen < recorder_ever_lost(stream->recorder);
}

int stream_open(struct recorder *recorder, void (*wake)(void *context), void *context,
                struct stream **out)
{
    struct stream *stream = malloc(sizeof *stream);
    if (!stream)
        return -ENOMEM;
    slow_work_ahead();
    recorder_lock(recorder);
    recorder_drain(recorder);
    struct sample_log *log = &recorder->recording.log;
    log->sealed = log->end;
    *stream = (struct stream){
        .recorder = recorder,
        .wake = wake,
        .context = context,
        .position = log->end,
        .end = recorder->finished ? log->end : UINT64_MAX,
        .lost_seen = recorder_ever_lost(recorder),
    };
    DL_APPEND(recorder->streams, stream);
    recorder_unlock(recorder);
    *out = stream;
    return 0;
}

static void write_lines(struct stream *stream, size_t wanted, struct text *out)
{
    struct recorder *recorder = stream->recorder;
    struct recording *recording = &recorder->recording;
    size_t start = out->length;
    uint64_t oldest = recording->log.first < stream->end ? recording->log.first : stream->end;
    uint64_t lost = 0;
    if (stream->lost_seen < recorder_ever_lost(recorder))
        lost = recorder_ever_lost(recorder) - stream->lost_seen;
    stream->lost_seen += lost;
    if (stream->position < oldest) {
        lost += oldest - stream->position;
        stream->position = oldest;
    }
    lines_write_missing("lost", lost, out);
    uint64_t end = recorder->streamable < stream->end ? recorder->streamable : stream->end;
    struct line_writer writer = {.layout = &recording->layout, .out = out};
    while (stream->position < end && out->length - start <= wanted && !out->error)
        lines_write_sample(&writer, sample_log_at(&recording->log, stream->position++));
}

int stream_read(struct stream *stream, size_t wanted, struct text *out)
{
    struct recorder *recorder = stream->recorder;
    slow_work_ahead();
    recorder_lock(recorder);
    if (!is_ready(stream))
        advance(recorder, false);
    int result = 0;
    if (!is_ready(stream)) {
        stream->waiting = true;
        result = worker_schedule(&recorder->worker, POLL_NS);
        result = result ? -ENOMEM : -EAGAIN;
    } else {
        stream->overtaken = stream->waiting;
        struct stream before = *stream;
        size_t length = out->length;
        write_lines(stream, wanted, out);
        result = out->error;
        if (result) {
            *stream = before;
            out->length = length;
        }
    }
    recorder_unlock(recorder);
    return result;
}

void stream_close(struct stream *stream)
{
    struct recorder *recorder = stream->recorder;
    recorder_lock(recorder);
    stream->waiting = false;
    while (stream->waking) {
        slow_work_ahead();
        pthread_cond_wait(&recorder->wake_returned, &recorder->lock);
    }
    DL_DELETE(recorder->streams, stream);
    recorder_unlock(recorder);
    free(stream);
}

void streams_end(struct recorder *recorder)
{
    struct stream *stream = NULL;
    DL_FOREACH (recorder->streams, stream)
        if (stream->end == UINT64_MAX)
            stream->end = recorder->recording.log.end;
}

static bool any_is_waiting(const struct recorder *recorder)
{
    const struct stream *stream = recorder->streams;
    while (stream && !stream->waiting)
        stream = stream->next;
    return stream != NULL;
}

void streams_wake(struct recorder *recorder)
{
    if (!any_is_waiting(recorder))
        return;
    advance(recorder, true);
    struct stream *stream = NULL;
    DL_FOREACH (recorder->streams, stream) {
        if (!stream->waiting || !(stream->overtaken || is_ready(stream)))
            continue;
        stream->waiting = false;
        stream->overtaken = false;
        stream->waking = true;
        recorder_unlock(recorder);
        stream->wake(stream->context);
        recorder_lock(recorder);
        stream->waking = false;
        pthread_cond_broadcast(&recorder->wake_returned);
    }
    if (any_is_waiting(recorder))
        worker_schedule(&recorder->worker, POLL_NS);
}

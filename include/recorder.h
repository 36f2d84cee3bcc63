/* The samples of one event: ring buffers in, text out. Thread-safe. */
#pragma once

#include "account.h"
#include "credentials.h"
#include "text.h"

#include <linux/perf_event.h>

struct recorder;

struct recorder_options {
    const struct perf_event_attr *attr; /* as the name resolved */
    const struct credentials *owner;    /* outlives the recorder */
    struct account *account;
    size_t keep;
    pid_t pid; /* the process that is sampled, or -1 if it may be any */
};

/* Functions that return int return 0 or -errno; -EDQUOT means RESOURCE_SAMPLE_BYTES. */
int recorder_new(const struct recorder_options *options, struct recorder **out);
/* Every stream is closed first. Takes NULL. */
void recorder_free(struct recorder *recorder);

enum ring_role {
    RING_SAMPLES,
    /* Mappings, forks and execs. Their event is never stopped, and its losses are not samples. */
    RING_TRACKING
};

/* Adds the layout and wake-up settings that the role needs. The caller sets CLOCK_MONOTONIC. */
void recorder_prepare(const struct recorder *recorder, enum ring_role role,
                      struct perf_event_attr *attr);
/*
 * The first descriptor of a role and CPU is mapped, and later ones are sent to its ring. The
 * caller keeps them open until recorder_detach.
 */
int recorder_attach(struct recorder *recorder, enum ring_role role, int cpu, int fd);
/* Takes in what is left, and unmaps the role's ring on one CPU, or on all if `cpu` is -1. */
void recorder_detach(struct recorder *recorder, enum ring_role role, int cpu);
/*
 * Tracking is attached and sampling is next: learns the mappings that already exist. Only the
 * first call, recorder_free and recorder_write ever wait for a helper.
 */
int recorder_begin(struct recorder *recorder);
/* No sample will come until the next recorder_begin: streams end, and helpers are let go. */
void recorder_finish(struct recorder *recorder);
/* Takes in what the rings hold, and then drops samples for as long as `stopped` is true. */
void recorder_set_stopped(struct recorder *recorder, bool stopped);
/* Forgets every sample and loss so far, those still in the rings too. */
void recorder_reset(struct recorder *recorder);
/* The kernel's own total of lost samples since the last reset, where it keeps one. */
void recorder_set_lost(struct recorder *recorder, uint64_t lost);

struct sample_totals {
    uint64_t samples;
    uint64_t lost;
    uint64_t throttles;
    uint64_t unrecorded;
};

enum sample_file {
    SAMPLE_FILE_SAMPLES,
    SAMPLE_FILE_PROFILE,
    SAMPLE_FILE_FOLDED,
    SAMPLE_FILE_FLAME
};

/* These take in what the rings hold first, so they end at the present. */
void recorder_totals(struct recorder *recorder, struct sample_totals *out);
/* Only the flame graph shows the title. */
int recorder_write(struct recorder *recorder, enum sample_file file, const char *title,
                   struct text *out);

struct stream;

/*
 * After stream_read has given -EAGAIN, `wake` is called once when it is worth calling again. No
 * lock of the recorder is held then, so `wake` may call stream_read.
 */
int stream_open(struct recorder *recorder, void (*wake)(void *context), void *context,
                struct stream **out);
/* Appends whole lines, about `wanted` bytes of them. Appends nothing at the end of the stream. */
int stream_read(struct stream *stream, size_t wanted, struct text *out);
/* When it returns, `wake` is not running and will not be called. */
void stream_close(struct stream *stream);

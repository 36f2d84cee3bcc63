/* The text of each file. Thread-safe; each function returns 0 or -errno. */
#pragma once

#include "registry.h"

#define WHOLE_GROUP SIZE_MAX

/* What a file is about, and who asks. */
struct subject {
    const struct caller *caller;
    struct target *target; /* NULL at the root */
    struct event *event;   /* NULL above an event */
    size_t member;         /* or WHOLE_GROUP */
};

int write_count(const struct subject *subject, struct text *out);
int write_scaled(const struct subject *subject, struct text *out);
int write_info(const struct subject *subject, struct text *out);
int write_error(const struct subject *subject, struct text *out);
int write_parts(const struct subject *subject, struct text *out);
int write_ratios(const struct subject *subject, struct text *out);

int write_samples(const struct subject *subject, struct text *out);
int write_profile(const struct subject *subject, struct text *out);
int write_folded(const struct subject *subject, struct text *out);
int write_flame(const struct subject *subject, struct text *out);

int write_stat(const struct subject *subject, struct text *out);
int write_json(const struct subject *subject, struct text *out);
int write_prometheus(const struct subject *subject, struct text *out);
int write_summary(const struct subject *subject, struct text *out);

int write_host(const struct subject *subject, struct text *out);
int write_latest_refusal(const struct subject *subject, struct text *out);
int write_catalogue_entry(const struct caller *caller, const char *pmu, const char *event,
                          struct text *out);

int write_control_usage(const struct subject *subject, struct text *out);
/* Runs the commands in what was written to a `control` file. */
int run_control(const struct subject *subject, const char *input, size_t size);

/* How many lines of values, or of samples, the subject's long files would have now. */
size_t count_rows(const struct subject *subject);
size_t count_samples(const struct subject *subject);

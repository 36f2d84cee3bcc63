/* The files that an event's recorder writes. */
#include "row.h"

#include <errno.h>

static int write_from_recorder(const struct subject *subject, enum sample_file file,
                               struct text *out)
{
    SCOPED_TEXT title = {0};
    target_write_path(subject->target, &title);
    text_printf(&title, "/%s", subject_name(subject));
    if (title.error)
        return title.error;
    struct recorder *recorder = NULL;
    int result = event_hold_recorder(subject->event, subject->member, &recorder);
    if (result)
        return result;
    result = recorder_write(recorder, file, text_string(&title), out);
    event_release_recorder(subject->event);
    return result;
}

int write_samples(const struct subject *subject, struct text *out)
{
    const struct event *event = subject->event;
    if (event->error || spec_member_samples(event->spec, subject->member))
        return write_from_recorder(subject, SAMPLE_FILE_SAMPLES, out);
    text_add(out, "# this event only counts; to sample, add :freq=N or :period=N to its name\n");
    return event->removed ? -ENOENT : 0;
}

int write_profile(const struct subject *subject, struct text *out)
{
    return write_from_recorder(subject, SAMPLE_FILE_PROFILE, out);
}

int write_folded(const struct subject *subject, struct text *out)
{
    return write_from_recorder(subject, SAMPLE_FILE_FOLDED, out);
}

int write_flame(const struct subject *subject, struct text *out)
{
    return write_from_recorder(subject, SAMPLE_FILE_FLAME, out);
}

size_t count_samples(const struct subject *subject)
{
    const struct event *event = subject->event;
    struct recorder *recorder = NULL;
    if (event->error || !spec_member_samples(event->spec, subject->member) ||
        event_hold_recorder(subject->event, subject->member, &recorder))
        return 0;
    struct sample_totals totals;
    recorder_totals(recorder, &totals);
    event_release_recorder(subject->event);
    return totals.samples < registry_options.keep ? totals.samples : registry_options.keep;
}

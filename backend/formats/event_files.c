/* The short files of one event. */
#include "row.h"

#include "escape.h"
#include "slow.h"

#include <errno.h>
#include <inttypes.h>

typedef int (*member_writer)(struct event *event, const struct row *row, struct text *out);

/* Only files that show the state pay for finding it out. */
static int lock_and_read(struct event *event, bool with_state)
{
    slow_lock(&event->lock);
    if (event->removed) {
        pthread_mutex_unlock(&event->lock);
        return -ENOENT;
    }
    /* Only its end tells whether the count of an :onexec event is a value. */
    lifetime_follow(event, with_state || (!event->error && event->spec->onexec));
    event_refresh(event);
    return 0;
}

static int write_members(const struct subject *subject, bool with_state, member_writer write,
                         struct text *out)
{
    struct event *event = subject->event;
    int result = lock_and_read(event, with_state);
    if (result)
        return result;
    if (subject->member != WHOLE_GROUP)
        result = write(event, subject_row(subject), out);
    else
        for (size_t i = 0; !result && i < event->rows.count; i++)
            result = write(event, &event->rows.each[i], out);
    pthread_mutex_unlock(&event->lock);
    return result;
}

static int write_member_count(struct event *event, const struct row *row, struct text *out)
{
    struct value value = event_value(event, row->member);
    text_add_decimal(out, value.total.sum.count);
    text_add_char(out, '\n');
    return value.error;
}

int write_count(const struct subject *subject, struct text *out)
{
    return write_members(subject, false, write_member_count, out);
}

static int write_member_scaled(struct event *event, const struct row *row, struct text *out)
{
    struct value value = event_value(event, row->member);
    if (!value.error)
        write_in_units(event, row, value.total.scaled, out);
    text_add_char(out, '\n');
    return value.error;
}

int write_scaled(const struct subject *subject, struct text *out)
{
    return write_members(subject, false, write_member_scaled, out);
}

static int write_member_info(struct event *event, const struct row *row, struct text *out)
{
    struct value value = event_value(event, row->member);
    if (out->length)
        text_add_char(out, '\n');
    if (event->spec) {
        spec_write_info(event->spec, row->member, state_names[value.state].bytes, out);
    } else {
        text_add(out, "event: ");
        escape_field(out, event->name);
        text_printf(out, "\nstate: %s\n", state_names[value.state].bytes);
    }
    if (value.has_times)
        text_printf(out, "enabled_ns: %" PRIu64 "\nrunning_ns: %" PRIu64 "\n",
                    value.total.sum.enabled_ns, value.total.sum.running_ns);
    else
        text_add(out, "enabled_ns: -\nrunning_ns: -\n");
    text_printf(out, "owner: %u\n", event->owner.uid);
    if (event->recorders && event->recorders[row->member]) {
        struct sample_totals totals;
        recorder_totals(event->recorders[row->member], &totals);
        text_printf(out, "samples: %" PRIu64 "\nlost: %" PRIu64 "\n", totals.samples, totals.lost);
    }
    return 0;
}

int write_info(const struct subject *subject, struct text *out)
{
    return write_members(subject, true, write_member_info, out);
}

static void visit_error(struct sweep *sweep, struct event *event)
{
    size_t member = sweep->subject->member;
    struct findings findings = {0};
    sweep_findings(sweep, event, member, &findings);
    findings_write(&findings, event->error, subject_name(sweep->subject), NULL, sweep->out);
    /* A refusal that a lack of memory has cut short is still worth reading. */
    if (findings.incomplete && !event->error)
        sweep->out->error = -ENOMEM;
    findings_free(&findings);
}

int write_error(const struct subject *subject, struct text *out)
{
    return sweep_run(&(struct sweep){
        .subject = subject, .wants_findings = true, .visit = visit_error, .out = out});
}

int write_ratios(const struct subject *subject, struct text *out)
{
    int result = lock_and_read(subject->event, false);
    if (result)
        return result;
    result = write_group_ratios(subject->event, out);
    pthread_mutex_unlock(&subject->event->lock);
    return result;
}

#include "support.h"

#include "names/libpfm.h"

#include <errno.h>

static struct host *host;
static enum target_kind target;
static struct spec *spec;
static struct findings findings;

static void forget_result(void)
{
    spec_free(spec);
    spec = NULL;
    findings_free(&findings);
}

int forget_host(void **state)
{
    (void)state;
    forget_result();
    host_close(host);
    host = NULL;
    host_copy_discard();
    return 0;
}

void reopen_host(void)
{
    host_close(host);
    host = host_copy_open();
}

void use_host(const char *name)
{
    forget_host(NULL);
    host_copy_make(name);
    reopen_host();
    target = TARGET_PROCESS;
}

void use_empty_host(void)
{
    use_host(NULL);
}

void need_x86_tables(void)
{
#ifndef __x86_64__
    skip();
#endif
    size_t count = 0;
    libpfm_tables(&(struct request){0}, &count);
    assert_non_null(libpfm_table("ivb"));
}

void use_target(enum target_kind kind)
{
    target = kind;
}

const struct host *current_host(void)
{
    return host;
}

void put_tracepoints(void)
{
    put_file("sys/kernel/tracing/events/enable", "0");
    put_file("sys/kernel/tracing/events/header_page", "");
    put_file("sys/kernel/tracing/events/sched/enable", "0");
    put_file("sys/kernel/tracing/events/sched/sched_switch/id", "310");
    put_file("sys/kernel/tracing/events/sched/sched_wakeup/id", "312");
    put_file("sys/kernel/tracing/events/syscalls/sys_enter_write/id", "700");
    put_file("sys/kernel/tracing/events/mine/Probe/id", "2000");
    put_file("sys/kernel/tracing/uprobe_events", "p:mine/Probe /bin/true:0x0000000000001000");
}

int try_resolve(const char *name)
{
    forget_result();
    return spec_resolve(host, name, target, &spec, &findings);
}

struct spec *last_spec(void)
{
    return spec;
}

const struct findings *last_findings(void)
{
    return &findings;
}

struct spec *resolve(const char *name)
{
    if (try_resolve(name))
        fail_msg("%s is refused: %s", name, findings.first->why);
    return spec;
}

const struct perf_event_attr *attr_of(const char *name)
{
    resolve(name);
    return &spec->variants[0].attrs[spec->member_count - 1];
}

void assert_encoding(const char *name, uint32_t type, uint64_t config, uint64_t config1)
{
    const struct perf_event_attr *attr = attr_of(name);
    if (attr->type != type || attr->config != config || attr->config1 != config1)
        fail_msg("%s has type %u, config 0x%llx and config1 0x%llx", name, attr->type, attr->config,
                 attr->config1);
}

const struct finding *assert_refused(const char *name, const char *cause)
{
    int result = try_resolve(name);
    if (result != -EINVAL || strcmp(findings.first->cause, cause) != 0)
        fail_msg("%s gives %d and %s, not %s", name, result,
                 findings.first ? findings.first->cause : "no cause", cause);
    assert_null(spec);
    return findings.first;
}

const struct finding *assert_noted(const char *name, const char *cause)
{
    resolve(name);
    const struct finding *finding = findings_find(&findings, cause);
    if (!finding || finding->certainty != CERTAINTY_NOTE)
        fail_msg("%s has no note %s", name, cause);
    return finding;
}

void assert_no_note(const char *name)
{
    resolve(name);
    if (findings.first)
        fail_msg("%s has the note %s", name, findings.first->cause);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in '%s'", part, text);
}

void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part))
        fail_msg("unexpected '%s' in '%s'", part, text);
}

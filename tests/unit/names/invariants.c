#include "invariants.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *name, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken for '%s': %s\n", name, promise);
    abort();
}

static size_t count_lines(struct text *text)
{
    size_t lines = 0;
    for (const char *at = text_string(text); *at; at++)
        lines += *at == '\n';
    return lines;
}

static void check_variant(const struct spec *spec, const struct variant *variant,
                          enum target_kind kind)
{
    bool may_wait_for_cpus = !target_kind_is_task(kind) && variant != spec->variants;
    require(variant->cpus.count || may_wait_for_cpus || (!spec->uncore && spec->variant_count == 1),
            spec->name, "units and core types have CPUs");
    for (size_t i = 0; i < spec->member_count; i++) {
        const struct perf_event_attr *attr = &variant->attrs[i];
        require(attr->size == sizeof *attr, spec->name, "the size is set");
        require(!attr->exclude_user || !attr->exclude_kernel, spec->name, "a mode is counted");
        require(!attr->sample_type || attr->sample_period, spec->name, "only samples have parts");
        require(!attr->pinned || i == 0, spec->name, "only a leader is pinned");
    }
}

static void check_spec(struct spec *spec, enum target_kind kind)
{
    enum {
        INFO_LINES = 10
    };
    const char *name = spec->name;
    require(spec->member_count && spec->variant_count, name, "it has members and variants");
    require(!spec->uncore || kind == TARGET_CPU || kind == TARGET_SYSTEM, name,
            "uncore events are for CPUs");
    uint64_t *counts = calloc(spec->member_count, sizeof *counts);
    require(counts, name, "memory");
    for (size_t i = 0; i < spec->member_count; i++) {
        SCOPED_TEXT info = {0};
        spec_write_info(spec, i, "counting", &info);
        require(count_lines(&info) == INFO_LINES, name, "info has one line a key");
        require(spec->members[i].scale > 0, name, "the scale is positive");
        require(!strchr(spec->members[i].name, '/'), name, "a member can be a directory");
    }
    SCOPED_TEXT ratios = {0};
    spec_write_ratios(spec, counts, &ratios);
    free(counts);
    require(!ratios.length, name, "counts of 0 give no ratio");
    spec_restrict_to_user(spec);
    for (size_t i = 0; i < spec->variant_count; i++)
        check_variant(spec, &spec->variants[i], kind);
}

bool check_name(const struct host *host, const char *name, enum target_kind kind)
{
    struct spec *spec = NULL;
    struct findings findings = {0};
    int result = spec_resolve(host, name, kind, &spec, &findings);
    require(result == 0 || result == -EINVAL, name, "it resolves or is invalid");
    bool explained = findings.first && findings.first->certainty != CERTAINTY_NOTE;
    require(explained == (result != 0), name, "refusals, and only they, have a cause");
    for (const struct finding *finding = findings.first; finding; finding = finding->next)
        require(*finding->why && *finding->evidence && *finding->fix && *finding->source, name,
                "a finding has all its lines");
    if (!result) {
        require(strcmp(spec->name, name) == 0, name, "the name is kept");
        require(spec_is_event_name(host, name), name, "it is an event's name");
        check_spec(spec, kind);
    }
    SCOPED_TEXT directory = {0};
    if (spec_directory_name(name, &directory))
        require(!strchr(text_string(&directory), '/'), name, "a respelt name has no slash");
    spec_free(spec);
    findings_free(&findings);
    return result == 0;
}

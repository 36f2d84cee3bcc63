#include "scenario.h"

#include <stdlib.h>

int run_rows(const char *group, const void *rows, size_t count, size_t row_size,
             CMUnitTestFunction check)
{
    struct CMUnitTest *tests = calloc(count, sizeof *tests);
    if (!tests)
        return 1;
    for (size_t i = 0; i < count; i++) {
        const char *const *row = (const void *)((const char *)rows + i * row_size);
        tests[i] =
            (struct CMUnitTest){.name = *row, .test_func = check, .initial_state = (void *)row};
    }
    int failures = _cmocka_run_group_tests(group, tests, count, NULL, NULL);
    free(tests);
    return failures;
}

void check_scenario(void **state)
{
    const struct scenario *row = *state;
    struct host *host = tree_open(row->tree, row->edits);
    struct findings findings = {0};
    struct spec *spec = NULL;
    int error = -spec_resolve(host, row->event, row->kind, &spec, &findings);
    if (!error) {
        struct attempt attempt = {.host = host, .spec = spec, .kind = row->kind};
        error = diagnose_predict(&attempt, row->seen, &findings);
        if (row->config)
            assert_int_equal(spec->variants[0].attrs[spec->member_count - 1].config, row->config);
        spec_free(spec);
    }
    tree_close(host);
    assert_findings(&findings, row->causes, row->words);
    assert_int_equal(error, row->error);
    findings_free(&findings);
}

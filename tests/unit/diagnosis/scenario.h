/* A prediction from a host tree, as one row of a table and one cmocka test. */
#pragma once

#include "tree.h"

#include <errno.h>

struct scenario {
    const char *title;
    const char *tree;
    const char *event;
    int error;
    const char *causes; /* all of them, in order */
    const char *words;  /* somewhere in the findings */
    struct edit edits[EDIT_LIMIT];
    int seen;
    enum target_kind kind;
    uint64_t config; /* checked unless 0 */
};

/* A title, a tree, an event, the errno and the causes expected; then other fields by name. */
#define ROW(title_, tree_, event_, error_, ...)                                                    \
    {                                                                                              \
        .title = title_, .tree = tree_, .event = event_, .error = error_, .causes = __VA_ARGS__    \
    }

/* Runs one test for each row of a table; `row_size` apart, each row starts with its title. */
int run_rows(const char *group, const void *rows, size_t count, size_t row_size,
             CMUnitTestFunction check);
#define RUN_ROWS(rows, check) run_rows(#rows, rows, ARRAY_LENGTH(rows), sizeof *(rows), check)

void check_scenario(void **state);

/* Prints results as Markdown tables. */
#pragma once

#include "row.h"

struct result {
    long size;
    int rounds; /* 0 if the row failed or has not run */
    double figures[SIDES][MOST_ROUNDS];
};

bool row_has_side(const struct row *measured, enum side side);

void report_heading(const char *title);
void report_row(const struct row *measured, const struct result *result);

void report_growth_heading(void);
/* `usual` is the result at the row's own size. */
void report_growth(const struct row *measured, const struct result *result,
                   const struct result *usual);

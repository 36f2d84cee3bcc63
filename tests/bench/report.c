#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most by which the cost of a unit may exceed its cost at the row's own size. */
#define GROWTH_BAR 1.5

bool row_has_side(const struct row *measured, enum side side)
{
    return side == PMUFS || (side == PEER ? measured->peer : measured->floor);
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(const double *values, int count)
{
    double sorted[MOST_ROUNDS];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, compare);
    return (sorted[count / 2] + sorted[(count - 1) / 2]) / 2;
}

static double figure_of(const struct result *result, enum side side)
{
    return median(result->figures[side], result->rounds);
}

struct ratio {
    double value;
    double noise; /* as a share of the value */
};

/* Each round is compared with itself, so that a drift in the machine's speed cancels. */
static struct ratio ratio_of(const struct result *result, enum side side)
{
    double ratios[MOST_ROUNDS];
    for (int i = 0; i < result->rounds; i++)
        ratios[i] = result->figures[PEER][i] / result->figures[side][i];
    double middle = median(ratios, result->rounds);
    for (int i = 0; i < result->rounds; i++)
        ratios[i] = fabs(ratios[i] / middle - 1);
    /* Two standard errors of a median: 2 x 1.253 sigma / sqrt(n), with sigma as 1.483 MAD. */
    return (struct ratio){middle, 3.716 * median(ratios, result->rounds) / sqrt(result->rounds)};
}

static void print_number(double value)
{
    printf("%.*f", (value < 99.95) + (value < 9.995), value);
}

static void print_figure(enum quantity quantity, double figure)
{
    static const char *const units[][4] = {[ELAPSED] = {"ns", "us", "ms", "s"},
                                           [CPU_TIME] = {"ns CPU", "us CPU", "ms CPU", "s CPU"},
                                           [MEMORY] = {"B", "kB", "MB", "GB"}};
    if (quantity == WAKE_UPS) {
        printf("%.0f", figure);
        return;
    }
    int unit = 0;
    for (; figure >= 999.5 && unit < 3; unit++)
        figure /= 1000;
    print_number(figure);
    printf(" %s", units[quantity][unit]);
}

static void print_sides(const struct row *measured, const struct result *result, bool named)
{
    for (enum side side = PMUFS; side < SIDES; side++) {
        printf(" | ");
        if (!row_has_side(measured, side))
            continue;
        print_figure(measured->quantity, figure_of(result, side));
        if (named && side != PMUFS)
            printf(" (%s)", side == PEER ? measured->peer : measured->floor);
    }
    printf(" | ");
    if (!measured->peer)
        return;
    struct ratio ratio = ratio_of(result, PMUFS);
    print_number(ratio.value);
    if (result->rounds >= 3)
        printf(" ±%.1f%%", 100 * ratio.noise);
}

static void print_verdict(const struct row *measured, const struct result *result)
{
    printf(" | ");
    double best = measured->peer && measured->floor ? ratio_of(result, FLOOR).value : INFINITY;
    if (isfinite(best))
        print_number(best);
    if (measured->quantity == WAKE_UPS) {
        printf(" | none | %s", figure_of(result, PMUFS) == 0 ? "yes" : "**no**");
    } else if (measured->bar > 0) {
        struct ratio ratio = ratio_of(result, PMUFS);
        const char *miss =
            ratio.value * (1 + ratio.noise) >= measured->bar ? "within noise" : "**no**";
        if (best < measured->bar)
            miss = "**no**, nor the floor";
        printf(" | %.2g | %s", measured->bar, ratio.value >= measured->bar ? "yes" : miss);
    } else {
        printf(" | | ");
    }
}

void report_heading(const char *title)
{
    printf("\n### %s\n\n| row | work | pmufs | peer | floor | peer / pmufs | peer / floor | bar | "
           "holds |\n"
           "| --- | --- | --- | --- | --- | --- | --- | --- | --- |\n",
           title);
}

void report_row(const struct row *measured, const struct result *result)
{
    printf("| `%s` | %s", measured->name, measured->work);
    if (result->rounds) {
        print_sides(measured, result, true);
        print_verdict(measured, result);
    } else {
        printf(" | **failed** | | | | | |");
    }
    printf(" |\n");
}

void report_growth_heading(void)
{
    printf("\n### Growth\n\n| row | size | pmufs | peer | floor | peer / pmufs | unit cost | "
           "growth | the peer's | the floor's | within %.1f |\n"
           "| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |\n",
           GROWTH_BAR);
}

static double unit_cost(const struct row *measured, const struct result *result, enum side side)
{
    long units = measured->growth == LINEAR_COST ? result->size : 1;
    if (measured->growth == LINEAR_COST && measured->events)
        units *= measured->events;
    return figure_of(result, side) / (double)units;
}

void report_growth(const struct row *measured, const struct result *result,
                   const struct result *usual)
{
    printf("| `%s` | %ld %s", measured->name, result->size, measured->size_unit);
    if (!result->rounds || !usual->rounds) {
        printf(" | **failed** | | | | | | | | |\n");
        return;
    }
    print_sides(measured, result, false);
    double cost = unit_cost(measured, result, PMUFS);
    printf(" | ");
    print_figure(measured->quantity, cost);
    for (enum side side = PMUFS; side < SIDES; side++) {
        printf(" | ");
        if (unit_cost(measured, usual, side) > 0)
            print_number(unit_cost(measured, result, side) / unit_cost(measured, usual, side));
    }
    const char *miss = result->size < usual->size ? "no: small job" : "**no**";
    printf(" | %s |\n", cost <= GROWTH_BAR * unit_cost(measured, usual, PMUFS) ? "yes" : miss);
}

/* The ratios of a group. Only members that count in the same mode are compared. */
#include "spec.h"

enum {
    TERM_LIMIT = 4
};

/* A member's count, by its role, added or taken away. */
struct summand {
    const char *role;
    int sign;
};

/* clang-format off */
#define SHARE(name, part, whole) {name, 6, {{part, 1}}, {{whole, 1}}}
#define SLOTS(name, part) {name, 4, {{part, 1}}, \
    {{"topdown-retiring", 1}, {"topdown-bad-spec", 1}, \
     {"topdown-fe-bound", 1}, {"topdown-be-bound", 1}}}
#define DERIVED(name, ...) {name, 4, {__VA_ARGS__}, {{"topdown-total-slots", 1}}}
/* clang-format on */

static const struct ratio {
    const char *name;
    int decimals;
    struct summand above[TERM_LIMIT];
    struct summand below[TERM_LIMIT];
} ratios[] = {
    {"ipc", 2, {{"instructions", 1}}, {{"cycles", 1}}},
    SHARE("branch_miss_rate", "branch-misses", "branches"),
    SHARE("cache_miss_rate", "cache-misses", "cache-references"),
    SHARE("l1d_load_miss_rate", "L1-dcache-load-misses", "L1-dcache-loads"),
    SHARE("l1d_store_miss_rate", "L1-dcache-store-misses", "L1-dcache-stores"),
    SHARE("l1i_load_miss_rate", "L1-icache-load-misses", "L1-icache-loads"),
    SHARE("llc_load_miss_rate", "LLC-load-misses", "LLC-loads"),
    SHARE("llc_store_miss_rate", "LLC-store-misses", "LLC-stores"),
    SHARE("dtlb_load_miss_rate", "dTLB-load-misses", "dTLB-loads"),
    SHARE("dtlb_store_miss_rate", "dTLB-store-misses", "dTLB-stores"),
    SHARE("itlb_load_miss_rate", "iTLB-load-misses", "iTLB-loads"),
    SHARE("frontend_stall_rate", "stalled-cycles-frontend", "cycles"),
    SHARE("backend_stall_rate", "stalled-cycles-backend", "cycles"),

    /* From Ice Lake on, four events share out the slots. */
    SLOTS("retiring", "topdown-retiring"),
    SLOTS("bad_speculation", "topdown-bad-spec"),
    SLOTS("frontend_bound", "topdown-fe-bound"),
    SLOTS("backend_bound", "topdown-be-bound"),

    /* Before that, the shares are derived, and the back end gets what the other three leave. */
    DERIVED("retiring", {"topdown-slots-retired", 1}),
    DERIVED("bad_speculation", {"topdown-slots-issued", 1}, {"topdown-slots-retired", -1},
            {"topdown-recovery-bubbles", 1}),
    DERIVED("frontend_bound", {"topdown-fetch-bubbles", 1}),
    DERIVED("backend_bound", {"topdown-total-slots", 1}, {"topdown-fetch-bubbles", -1},
            {"topdown-slots-issued", -1}, {"topdown-recovery-bubbles", -1}),
};

static const char *const modes[] = {"all", "user", "kernel"};

static size_t find_member(const struct spec *spec, const char *role, const char *mode)
{
    size_t i = 0;
    while (i < spec->member_count &&
           !(spec->members[i].role && strcmp(spec->members[i].role, role) == 0 &&
             strcmp(spec_member_mode(spec, i), mode) == 0))
        i++;
    return i;
}

/* Returns false if the group lacks one of the members. */
static bool add_up(const struct spec *spec, const uint64_t *counts, const struct summand *summands,
                   const char *mode, double *sum)
{
    for (size_t i = 0; i < TERM_LIMIT && summands[i].role; i++) {
        size_t member = find_member(spec, summands[i].role, mode);
        if (member == spec->member_count)
            return false;
        *sum += summands[i].sign * (double)counts[member] * spec->members[member].scale;
    }
    return true;
}

static void write_ratio(const struct spec *spec, const uint64_t *counts, const struct ratio *ratio,
                        struct text *out)
{
    struct {
        bool present;
        double above;
        double below;
    } sums[ARRAY_LENGTH(modes)] = {0};
    size_t present = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(modes); i++) {
        sums[i].present = add_up(spec, counts, ratio->above, modes[i], &sums[i].above) &&
                          add_up(spec, counts, ratio->below, modes[i], &sums[i].below);
        present += sums[i].present;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(modes); i++) {
        if (!sums[i].present || sums[i].below <= 0)
            continue;
        text_add(out, ratio->name);
        if (present > 1 && i > 0)
            text_printf(out, "_%s", modes[i]);
        /* A difference of counters can come out just below 0. */
        text_printf(out, " %.*f\n", ratio->decimals,
                    sums[i].above > 0 ? sums[i].above / sums[i].below : 0.0);
    }
}

void spec_write_ratios(const struct spec *spec, const uint64_t *counts, struct text *out)
{
    for (size_t i = 0; i < ARRAY_LENGTH(ratios); i++)
        write_ratio(spec, counts, &ratios[i], out);
}

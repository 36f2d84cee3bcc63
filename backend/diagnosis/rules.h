/* Causes as data: each row says which CPUs and events it holds for, and what to tell the user. */
#pragma once

#include "experiment.h"

/* What a rule concludes. It starts from the row, and the row's checks may add to it. */
struct verdict {
    struct draft draft;
    int error;
    struct change remedy;
};

enum basis {
    BASIS_FACTS,     /* the conditions foretell the errno */
    BASIS_ERRNO,     /* they only explain it once it has been seen */
    BASIS_LAST,      /* likewise, and only if no other rule explains it */
    BASIS_EXPERIMENT /* likewise, for EINVAL or EOPNOTSUPP, and only if the remedy opens */
};

/* Lists end in 0, so entries carry a tag. */
#define LIST(...) ((const uint32_t[]){__VA_ARGS__, 0})
#define CODE(umask_and_select) (0x10000 | (umask_and_select))
#define SELECT(event_select) (0x20000 | (event_select))

/* Conditions that are left out hold for everything. */
struct rule {
    const char *cause;

    enum vendor vendor;
    enum pmu_kind pmu;
    long family;
    const uint32_t *models;
    const uint32_t *codes;
    bool (*on_event)(const struct inquiry *inquiry, struct verdict *verdict);
    bool (*on_host)(const struct inquiry *inquiry, struct verdict *verdict);

    int error; /* what the kernel answers; 0 for a note on an event that opens */
    enum basis basis;
    /* The releases known to refuse; on others the rule needs the errno to have been seen. */
    long first_kernel;
    long last_kernel;
    bool conclusive; /* on a live host the conditions need no experiment */
    struct change remedy;

    const char *why;
    const char *fix;
    const char *source;
};

/* Each table ends with a row that has no cause. They are tried in this order, as in the kernel. */
extern const struct rule request_rules[];
extern const struct rule breakpoint_rules[];
extern const struct rule intel_errata_rules[];
extern const struct rule intel_limit_rules[];
extern const struct rule amd_rules[];
extern const struct rule arm_rules[];
extern const struct rule driver_rules[];
extern const struct rule group_rules[];

bool list_has(const uint32_t *list, long value);
bool codes_match(const uint32_t *codes, uint64_t config);

/* Checks that several tables use. */
bool is_precise(const struct inquiry *inquiry, struct verdict *verdict);
bool period_is_below(const struct inquiry *inquiry, uint64_t least, struct verdict *verdict);
bool intel_lists_errata(const struct inquiry *inquiry, struct verdict *verdict);

/* The errno that the first rule to hold foretells, or 0. */
int rules_predict(const struct attempt *attempt);
/*
 * Adds the causes of a refused open. `explained` says whether one is known already. Returns
 * whether one is known now.
 */
bool rules_explain(const struct attempt *attempt, const struct failure *failure, bool explained,
                   struct findings *findings);
void rules_add_notes(const struct attempt *attempt, struct findings *findings);
/* Adds a note for each rule that is particular to this host, whatever the event. */
void rules_add_host_notes(const struct attempt *attempt, struct findings *findings);

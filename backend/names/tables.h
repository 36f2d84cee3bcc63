/* Which of libpfm4's tables describe a host. */
#pragma once

#include "libpfm.h"

/* libpfm4's table of the few events that every Intel core has. */
#define ARCHITECTURAL_TABLE "ix86arch"

struct host_tables {
    struct words names;   /* in the order in which they are searched */
    struct words missing; /* recorded for the host, but not in this build of libpfm4 */
    bool unknown;         /* neither libpfm-pmus nor the CPU model of a recorded host tells */
};

struct host_tables tables_of_host(struct request *request);
/* An uncore table's name without its unit number: "skx_unc_imc" for "skx_unc_imc1". */
const char *tables_kind(struct request *request, const char *name);
/* The host's table of that name, or else its every unit of that kind. */
struct words tables_match(struct request *request, const struct host_tables *tables,
                          const char *name);
/* The kinds of the host's tables, each once. */
struct words tables_kinds(struct request *request, const struct host_tables *tables);
/* The core tables, of any CPU, that have the event. */
struct words tables_having(struct request *request, const char *event);
/* Whether a table describes the host's very CPU model. */
bool tables_know_model(const struct host_tables *tables);

/* For people: the core tables among `names`, each with its CPU. */
const char *tables_describe(struct request *request, const struct words *names);
const char *tables_evidence(struct request *request, const struct host_tables *tables);
/* Says why no native name at all can work, if that is so. */
void tables_report_missing(struct request *request, const struct host_tables *tables,
                           enum certainty certainty);

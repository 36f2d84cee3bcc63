#pragma once

#include "host_facts.h"

/* The core table that libpfm 4.13 picks on an x86 CPU, or NULL. For trees that do not say. */
const char *models_table(const struct cpu_facts *cpu);

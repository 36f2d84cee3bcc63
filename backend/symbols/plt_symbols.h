#pragma once

#include "symbol_table.h"

#include <gelf.h>

/* Adds "NAME@plt" for each stub that it recognises. A failure stays in the table's texts. */
void plt_add_symbols(struct symbol_table *table, Elf *elf);

/* The sections of an ELF file. */
#pragma once

#include <gelf.h>

/* NULL if the file has no such section, or none with content. */
Elf_Data *section_named(Elf *elf, const char *name, GElf_Shdr *header);

/*
 * Names for the stubs through which an x86-64 binary calls its libraries. Linkers order them in
 * different ways, so each stub is matched by the slot that it jumps through.
 */
#include "plt_symbols.h"

#include "sections.h"

#include <stdlib.h>

enum {
    STUB_SIZE = 16,
    JUMP_SIZE = 6
};

/* The relocations that fill the slots, in order of address, and the symbols that they name. */
struct slots {
    Elf *elf;
    Elf64_Rela *all;
    size_t count;
    Elf_Data *symbols;
    size_t names_section;
};

static int compare_slots(const void *left, const void *right)
{
    const Elf64_Rela *first = left;
    const Elf64_Rela *second = right;
    return (first->r_offset > second->r_offset) - (first->r_offset < second->r_offset);
}

static bool read_slots(Elf *elf, struct slots *slots)
{
    GElf_Shdr header;
    Elf_Data *relocations = section_named(elf, ".rela.plt", &header);
    if (!relocations || relocations->d_type != ELF_T_RELA)
        return false;
    Elf_Scn *symbols = elf_getscn(elf, header.sh_link);
    if (!gelf_getshdr(symbols, &header))
        return false;
    *slots = (struct slots){elf, relocations->d_buf, relocations->d_size / sizeof(Elf64_Rela),
                            elf_getdata(symbols, NULL), header.sh_link};
    qsort(slots->all, slots->count, sizeof *slots->all, compare_slots);
    return true;
}

static size_t skip(const unsigned char *code, const char *bytes)
{
    return memcmp(code, bytes, strlen(bytes)) == 0 ? strlen(bytes) : 0;
}

/* A stub starts with "jmp *slot(%rip)", perhaps after endbr64 and the bnd prefix. */
static const char *callee_of(const struct slots *slots, const unsigned char *stub, uint64_t address)
{
    size_t jump = skip(stub, "\xf3\x0f\x1e\xfa");
    jump += skip(stub + jump, "\xf2");
    size_t opcode = skip(stub + jump, "\xff\x25");
    if (!opcode)
        return NULL;
    int32_t distance = 0;
    memcpy(&distance, stub + jump + opcode, sizeof distance);
    Elf64_Rela key = {.r_offset = address + jump + JUMP_SIZE + (uint64_t)distance};
    const Elf64_Rela *slot = bsearch(&key, slots->all, slots->count, sizeof key, compare_slots);
    GElf_Sym symbol;
    if (!slot || !gelf_getsym(slots->symbols, (int)ELF64_R_SYM(slot->r_info), &symbol))
        return NULL;
    return elf_strptr(slots->elf, slots->names_section, symbol.st_name);
}

static void add_stubs(struct symbol_table *table, const struct slots *slots, const char *section)
{
    GElf_Shdr header;
    const Elf_Data *code = section_named(slots->elf, section, &header);
    for (size_t at = 0; code && at + STUB_SIZE <= code->d_size && !table->names.error;
         at += STUB_SIZE) {
        const char *callee =
            callee_of(slots, (const unsigned char *)code->d_buf + at, header.sh_addr + at);
        if (!callee || !*callee)
            continue;
        uint32_t name = (uint32_t)table->names.length;
        /* Now, since the demangler would drop the suffix. */
        demangle(callee, &table->names);
        text_add_bytes(&table->names, "@plt", sizeof "@plt");
        uint64_t start = header.sh_offset + at;
        symbol_table_add(table, &(struct range){start, start + STUB_SIZE, 0, name, 0});
    }
}

void plt_add_symbols(struct symbol_table *table, Elf *elf)
{
    const Elf64_Ehdr *header = elf64_getehdr(elf);
    struct slots slots;
    if (!header || header->e_machine != EM_X86_64 || !read_slots(elf, &slots))
        return;
    add_stubs(table, &slots, ".plt");
    add_stubs(table, &slots, ".plt.sec");
}

#include "plt_symbols.h"
#include "sections.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum rank {
    RANK_SIZELESS,
    RANK_WEAK,
    RANK_LOCAL,
    RANK_GLOBAL
};

enum {
    NOTES_LIMIT = 1 << 20
};

static void find_build_id(Elf_Data *notes, struct build_id *id)
{
    GElf_Nhdr note;
    size_t name = 0;
    size_t value = 0;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &value));) {
        const char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz <= sizeof id->bytes &&
            note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            id->size = note.n_descsz;
            memcpy(id->bytes, bytes + value, id->size);
        }
    }
}

/* Returns the full symbol table, else the dynamic one, else NULL. */
static Elf_Scn *survey_sections(Elf *elf, struct build_id *id)
{
    Elf_Scn *symbols = NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !symbols))
            symbols = section;
        else if (header.sh_type == SHT_NOTE && header.sh_size <= NOTES_LIMIT && !id->size)
            find_build_id(elf_getdata(section, NULL), id);
    }
    return symbols;
}

static void read_segments(struct symbol_table *table, Elf *elf)
{
    GElf_Phdr header;
    for (int i = 0; table->segment_count < SEGMENT_LIMIT && gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_LOAD && (header.p_flags & PF_X))
            table->segments[table->segment_count++] =
                (struct segment){header.p_vaddr, header.p_offset, header.p_filesz};
}

static enum rank rank_of(const GElf_Sym *symbol)
{
    if (!symbol->st_size)
        return RANK_SIZELESS;
    if (GELF_ST_BIND(symbol->st_info) == STB_WEAK)
        return RANK_WEAK;
    return GELF_ST_BIND(symbol->st_info) == STB_LOCAL ? RANK_LOCAL : RANK_GLOBAL;
}

static void add_symbol(struct symbol_table *table, const GElf_Sym *symbol, size_t name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    bool code =
        type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && symbol->st_size);
    if (!code || symbol->st_shndx == SHN_UNDEF || !table->names.data[name])
        return;
    for (size_t i = 0; i < table->segment_count; i++) {
        const struct segment *segment = &table->segments[i];
        uint64_t inside = symbol->st_value - segment->address;
        if (inside >= segment->size)
            continue;
        /* What follows a symbol with no size may be another function that has lost its name. */
        uint64_t start = segment->offset + inside;
        uint64_t end = start + (symbol->st_size ? symbol->st_size : 1);
        symbol_table_add(table, &(struct range){start, end, 0, (uint32_t)name, rank_of(symbol)});
    }
}

static int add_symbols(struct symbol_table *table, Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    Elf_Data *symbols = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    Elf_Data *names = symbols ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;
    if (!names || !names->d_buf)
        return symbol_table_sort(table);
    size_t base = table->names.length;
    text_add_bytes(&table->names, names->d_buf, names->d_size);
    text_add_char(&table->names, '\0');
    if (table->names.error)
        return table->names.error;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++)
        if (symbol.st_name < names->d_size)
            add_symbol(table, &symbol, base + symbol.st_name);
    /* A full table spells out versions, as in memcpy@@GLIBC_2.14. */
    char *end = table->names.data + table->names.length;
    for (char *at = table->names.data + base; (at = memchr(at, '@', (size_t)(end - at)));)
        *at = '\0';
    return symbol_table_sort(table);
}

/* The section holds a file name, padding, and the CRC-32 of that file. */
static void read_debug_link(Elf *elf, struct debug_clues *clues)
{
    GElf_Shdr header;
    const Elf_Data *link = section_named(elf, ".gnu_debuglink", &header);
    if (!link || link->d_size <= sizeof clues->checksum)
        return;
    size_t room = link->d_size - sizeof clues->checksum;
    size_t length = strnlen(link->d_buf, room);
    if (length > NAME_MAX)
        return;
    memcpy(clues->name, link->d_buf, length);
    memcpy(&clues->checksum, (const char *)link->d_buf + room, sizeof clues->checksum);
}

static int read_binary(struct symbol_table *table, Elf *elf)
{
    Elf_Scn *symbols = survey_sections(elf, &table->clues.build_id);
    read_debug_link(elf, &table->clues);
    read_segments(table, elf);
    plt_add_symbols(table, elf);
    return add_symbols(table, elf, symbols);
}

static bool has_checksum(int file, uint32_t expected)
{
    unsigned char bytes[1 << 16];
    uLong sum = 0;
    ssize_t got = 0;
    for (off_t at = 0; (got = pread(file, bytes, sizeof bytes, at)) > 0; at += got)
        sum = crc32(sum, bytes, (uInt)got);
    return got == 0 && sum == expected;
}

static int read_debug_file(struct symbol_table *table, Elf *elf, int file)
{
    struct build_id id = {0};
    Elf_Scn *symbols = survey_sections(elf, &id);
    /* A link can have the binary's own name, and lead to the binary before it leads to its file. */
    GElf_Shdr header;
    if (!gelf_getshdr(symbols, &header) || header.sh_type != SHT_SYMTAB)
        return -ENOEXEC;
    /* A build id spares reading the whole file, and holds through compression and dwz. */
    const struct debug_clues *clues = &table->clues;
    bool belongs = clues->build_id.size ? memcmp(&id, &clues->build_id, sizeof id) == 0
                                        : has_checksum(file, clues->checksum);
    return belongs ? add_symbols(table, elf, symbols) : -ENOEXEC;
}

static int read_file(struct symbol_table *table, int file, bool is_debug_file)
{
    /* Read, not mapped: the target could shrink the file under us. */
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    int result = -ENOEXEC;
    if (elf && elf_kind(elf) == ELF_K_ELF)
        result = is_debug_file ? read_debug_file(table, elf, file) : read_binary(table, elf);
    elf_end(elf);
    return result;
}

int symbol_table_read_elf(struct symbol_table *table, int file)
{
    return read_file(table, file, false);
}

int symbol_table_read_debug_file(struct symbol_table *table, int file)
{
    return read_file(table, file, true);
}

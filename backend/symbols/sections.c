#include "sections.h"

#include <string.h>

Elf_Data *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names = 0;
    if (elf_getshdrstrndx(elf, &names))
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *own =
            gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (own && strcmp(own, name) == 0) {
            Elf_Data *data = elf_getdata(section, NULL);
            return data && data->d_buf ? data : NULL;
        }
    }
    return NULL;
}

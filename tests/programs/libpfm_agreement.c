/* libpfm-agreement TABLE: prints how many of its names pmufs encodes as libpfm4 does, and how many
 * not. */
#include "../unit/names/agreement.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct host *host = NULL;
    if (argc != 2 || host_open(NULL, &host))
        return 2;
    struct agreement agreement = compare_with_libpfm(host, argv[1]);
    size_t different = agreement.corrected + agreement.wrong;
    printf("%zu %zu\n", agreement.names - different, different);
    host_close(host);
    return 0;
}

/* Any bytes as a name. The first byte picks the host and the kind of target. */
#include "../unit/names/invariants.h"

#include <stdlib.h>

static const char *const trees[] = {
    TESTS_DIR "/hosts/ivy-bridge",
    TESTS_DIR "/hosts/westmere-ex",
    TESTS_DIR "/hosts/zen3",
    TESTS_DIR "/hosts/sapphire-rapids",
    TESTS_DIR "/hosts/alder-lake",
    TESTS_DIR "/hosts/cortex-a57",
    NULL /* this machine, which may have tracefs */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct host *hosts[ARRAY_LENGTH(trees)];
    if (!size)
        return 0;
    size_t which = data[0] % ARRAY_LENGTH(trees);
    if (!hosts[which] && host_open(trees[which], &hosts[which]))
        abort();
    SCOPED_TEXT name = {0};
    text_add_bytes(&name, data + 1, size - 1);
    check_name(hosts[which], text_string(&name),
               data[0] / ARRAY_LENGTH(trees) % (TARGET_CGROUP + 1));
    return 0;
}

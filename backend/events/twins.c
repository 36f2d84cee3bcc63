/* For each target, the names under which each user has opened each encoding. */
#include "model.h"

#include <errno.h>

struct encoding_key {
    const struct account *owner;
    uint64_t type;
    uint64_t config[3];
    uint64_t period;
    uint64_t flags;
};

struct encoding {
    struct encoding_key key;
    struct spelling *spellings;
    UT_hash_handle hh;
};

struct spelling {
    struct encoding *encoding;
    size_t users;
    struct spelling *next;
    const char *name;
    char identity[];
};

static struct encoding_key key_of(const struct event *event, size_t member)
{
    const struct perf_event_attr *attr = &event->spec->variants[0].attrs[member];
    return (struct encoding_key){
        .owner = event->account,
        .type = (uint64_t)attr->type << 32 | attr->bp_type,
        .config = {attr->config, attr->config1, attr->config2},
        .period = attr->sample_period,
        .flags = (uint64_t)attr->exclude_user | (uint64_t)attr->exclude_kernel << 1 |
                 (uint64_t)attr->freq << 2 | (uint64_t)attr->precise_ip << 3 |
                 (uint64_t)attr->pinned << 5 | (uint64_t)attr->exclude_hv << 6 |
                 (uint64_t)attr->exclude_host << 7 | (uint64_t)attr->exclude_guest << 8 |
                 (uint64_t)event->spec->nofork << 9 | (uint64_t)event->spec->onexec << 10 |
                 (uint64_t)event->spec->variant_count << 11 | (uint64_t)attr->sample_type << 32,
    };
}

static void drop_if_unused(struct target *target, struct encoding *encoding)
{
    if (encoding->spellings)
        return;
    if (HASH_ADDED(encoding))
        HASH_DELETE(hh, target->encodings, encoding);
    free(encoding);
}

static struct spelling *obtain_spelling(struct target *target, struct encoding *encoding,
                                        const struct member *member)
{
    struct spelling *spelling = encoding->spellings;
    while (spelling && strcmp(spelling->identity, member->identity) != 0)
        spelling = spelling->next;
    if (spelling)
        return spelling;
    spelling = calloc(1, sizeof *spelling + strlen(member->identity) + strlen(member->name) + 2);
    if (!spelling)
        return NULL;
    char *name = stpcpy(spelling->identity, member->identity) + 1;
    spelling->name = memcpy(name, member->name, strlen(member->name));
    spelling->encoding = encoding;
    target->twins += encoding->spellings != NULL;
    LL_APPEND(encoding->spellings, spelling);
    return spelling;
}

static int add_member(struct event *event, size_t member)
{
    struct target *target = event->target;
    struct encoding_key key = key_of(event, member);
    struct encoding *encoding = NULL;
    HASH_FIND(hh, target->encodings, &key, sizeof key, encoding);
    if (!encoding) {
        encoding = calloc(1, sizeof *encoding);
        if (!encoding)
            return -ENOMEM;
        encoding->key = key;
        HASH_ADD(hh, target->encodings, key, sizeof key, encoding);
    }
    struct spelling *spelling =
        HASH_ADDED(encoding) ? obtain_spelling(target, encoding, &event->spec->members[member])
                             : NULL;
    if (!spelling) {
        drop_if_unused(target, encoding);
        return -ENOMEM;
    }
    spelling->users++;
    event->spellings[member] = spelling;
    return 0;
}

int twins_add(struct event *event)
{
    if (event->error)
        return 0;
    event->spellings = calloc(event->spec->member_count, sizeof(struct spelling *));
    int result = event->spellings ? 0 : -ENOMEM;
    for (size_t member = 0; !result && member < event->spec->member_count; member++)
        if (!event->spec->members[member].hidden)
            result = add_member(event, member);
    if (result)
        twins_remove(event);
    return result;
}

void twins_remove(struct event *event)
{
    for (size_t member = 0; event->spellings && member < event->spec->member_count; member++) {
        struct spelling *spelling = event->spellings[member];
        if (spelling && --spelling->users == 0) {
            LL_DELETE(spelling->encoding->spellings, spelling);
            event->target->twins -= spelling->encoding->spellings != NULL;
            drop_if_unused(event->target, spelling->encoding);
            free(spelling);
        }
    }
    free(event->spellings);
    event->spellings = NULL;
}

void twins_find(const struct event *event, size_t member, struct text *out)
{
    if (!event->target->twins)
        return;
    pthread_mutex_lock(&registry_lock);
    const struct spelling *own = event->spellings ? event->spellings[member] : NULL;
    const struct spelling *other = own ? own->encoding->spellings : NULL;
    if (own && other == own)
        other = other->next;
    if (other)
        text_add(out, other->name);
    pthread_mutex_unlock(&registry_lock);
}

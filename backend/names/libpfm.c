#include "libpfm.h"

#include "slow.h"

#include <dlfcn.h>
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool loaded;

/*
 * The library is loaded when a name first needs it. Its tables take 2 MB and two milliseconds to
 * set up, which is half of the daemon's size and start-up time.
 */
/* clang-format off */
#define LIBPFM_FUNCTIONS(X) \
    X(initialize) X(strerror) X(get_pmu_info) X(get_event_info) X(get_event_next) \
    X(get_event_attr_info) X(find_event) X(get_os_event_encoding)
/* clang-format on */
#define DECLARE(name) __typeof__(pfm_##name) *(name);
#define LOOK_UP(name) pfm.name = dlsym(library, "pfm_" #name);
static struct {
    LIBPFM_FUNCTIONS(DECLARE)
} pfm;

/* Room for the PMUs of a newer library than the one this was built with. */
enum {
    TABLE_LIMIT = 4 * PFM_PMU_MAX
};
static struct table tables[TABLE_LIMIT];
static size_t table_count;

/* libpfm4 is configured only through the environment, which is safe to change before main alone. */
__attribute__((constructor)) static void configure(void)
{
    /* Recorded hosts need the tables of other CPUs; tables.c keeps them from other uses. */
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1); // NOLINT(concurrency-mt-unsafe)
    /* Generic events are in generic.c, and libpfm4's would take 50 ms to list all tracepoints. */
    setenv("LIBPFM_DISABLED_PMUS", "perf", 1); // NOLINT(concurrency-mt-unsafe)
}

static void add_tables(bool architectural)
{
    for (int id = 0; id < TABLE_LIMIT; id++) {
        pfm_pmu_info_t info = {.size = sizeof info};
        if (pfm.get_pmu_info((pfm_pmu_t)id, &info) != PFM_SUCCESS ||
            info.type == PFM_PMU_TYPE_OS_GENERIC || (id == PFM_PMU_INTEL_X86_ARCH) != architectural)
            continue;
        tables[table_count++] = (struct table){
            .name = info.name,
            .description = info.desc,
            .uncore = info.type == PFM_PMU_TYPE_UNCORE,
            .active = info.is_present,
            .first_event = info.nevents ? info.first_event : -1,
        };
    }
}

static int load(void)
{
    void *library = dlopen("libpfm.so.4", RTLD_LAZY);
    if (!library) {
        errno = 0;
        dlerror(); /* which sets errno */
        return errno == ENOMEM || errno == EMFILE || errno == ENFILE ? -errno : -ELIBACC;
    }
    LIBPFM_FUNCTIONS(LOOK_UP)
    if (pfm.initialize() == PFM_SUCCESS) {
        add_tables(false);
        add_tables(true);
    }
    loaded = true;
    return 0;
}

const struct table *libpfm_tables(struct request *request, size_t *count)
{
    int result = 0;
    if (!loaded) {
        slow_work_ahead();
        pthread_mutex_lock(&lock);
        result = loaded ? 0 : load();
        pthread_mutex_unlock(&lock);
    }
    if (result)
        request->shortage = result;
    *count = result ? 0 : table_count;
    return tables;
}

const struct table *libpfm_table(const char *name)
{
    for (size_t i = 0; loaded && i < table_count; i++)
        if (same_word(tables[i].name, name))
            return &tables[i];
    return NULL;
}

static int checked(struct request *request, int result)
{
    if (result == PFM_ERR_NOMEM)
        request->shortage = -ENOMEM;
    return result;
}

static bool get_event(struct request *request, int index, pfm_event_info_t *info)
{
    *info = (pfm_event_info_t){.size = sizeof *info};
    return index >= 0 &&
           checked(request, pfm.get_event_info(index, PFM_OS_NONE, info)) == PFM_SUCCESS;
}

static int find_index(struct request *request, const struct table *table, const char *name)
{
    if (table->first_event < 0 || name[strcspn(name, ":.,")])
        return -1;
    return checked(request, pfm.find_event(say(request, "%s::%s", table->name, name)));
}

bool libpfm_has_event(struct request *request, const struct table *table, const char *name)
{
    pthread_mutex_lock(&lock);
    int index = find_index(request, table, name);
    pthread_mutex_unlock(&lock);
    return index >= 0;
}

static bool alias_has_masks(struct request *request, const struct table *table, const char *alias)
{
    pfm_event_info_t info;
    for (int i = table->first_event; get_event(request, i, &info); i = pfm.get_event_next(i))
        if (same_word(info.name, alias))
            return info.equiv && strpbrk(info.equiv, ":.");
    return false;
}

/* The kernel sets the privilege levels, and ignores AMD's guest bit in a config. */
static bool is_kernels_modifier(const char *name)
{
    static const char *const names[] = {"u", "k", "h", "hv", "g", "mg", "mh"};
    return is_one_of(name, names, ARRAY_LENGTH(names));
}

static void read_attributes(struct request *request, const pfm_event_info_t *event,
                            struct table_event *out)
{
    out->attributes = request_alloc(request, (size_t)event->nattrs * sizeof *out->attributes);
    for (int i = 0; out->attributes && i < event->nattrs; i++) {
        pfm_event_attr_info_t info = {.size = sizeof info};
        if (checked(request, pfm.get_event_attr_info(event->idx, i, PFM_OS_NONE, &info)))
            return;
        if (info.type != PFM_ATTR_UMASK && is_kernels_modifier(info.name))
            continue;
        out->attributes[out->attribute_count++] = (struct attribute){
            .name = info.name,
            .description = info.desc ? info.desc : "",
            .equivalent = info.equiv,
            .is_mask = info.type == PFM_ATTR_UMASK,
            .is_switch = info.type == PFM_ATTR_MOD_BOOL,
            .is_default = info.is_dfl,
            .is_precise = info.is_precise,
        };
    }
}

bool libpfm_find_event(struct request *request, const struct table *table, const char *name,
                       struct table_event *out)
{
    pthread_mutex_lock(&lock);
    pfm_event_info_t info;
    bool found = get_event(request, find_index(request, table, name), &info);
    if (found) {
        *out = (struct table_event){
            .table = table,
            .name = info.name,
            .description = info.desc ? info.desc : "",
            .masks_implied = !same_word(info.name, name) && alias_has_masks(request, table, name),
        };
        read_attributes(request, &info, out);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void libpfm_add_event_names(struct request *request, const struct table *table, struct words *names)
{
    pthread_mutex_lock(&lock);
    pfm_event_info_t info;
    for (int i = table->first_event; get_event(request, i, &info); i = pfm.get_event_next(i))
        words_add(request, names, info.name);
    pthread_mutex_unlock(&lock);
}

/* Reads libpfm4's "PMU::EVENT:MASK:modifier=value". */
static void read_full_name(struct request *request, const char *full, struct table_encoding *out)
{
    enum {
        FIRST_AFTER_EVENT = 3
    };
    struct words words = words_split(request, request_copy(request, full, strlen(full)), ":");
    for (size_t i = FIRST_AFTER_EVENT; i < words.count; i++) {
        struct term term = term_of(request, words.items[i]);
        if (!term.value)
            words_add(request, &out->masks, term.key);
        else if (strcmp(term.value, "0") != 0 && !is_kernels_modifier(term.key))
            words_add(request, &out->settings, words.items[i]);
    }
}

static enum table_verdict verdict_of(int result)
{
    switch (result) {
    case PFM_SUCCESS:
        return TABLE_ENCODED;
    case PFM_ERR_UMASK:
        return TABLE_NEEDS_MASK;
    case PFM_ERR_ATTR_VAL:
        return TABLE_BAD_VALUE;
    case PFM_ERR_NOTSUPP:
        return TABLE_NO_DEVICE;
    default:
        return TABLE_BAD_COMBINATION;
    }
}

enum table_verdict libpfm_encode(struct request *request, const struct table *table,
                                 const char *event, const struct words *words,
                                 struct table_encoding *out, const char **reason)
{
    const char *name = say(request, "%s::%s%s%s", table->name, event, words->count ? ":" : "",
                           words_join(request, words, ":"));
    struct perf_event_attr attr = {.size = sizeof attr};
    char *full = NULL;
    pfm_perf_encode_arg_t argument = {.attr = &attr, .fstr = &full, .size = sizeof argument};
    pthread_mutex_lock(&lock);
    int result = pfm.get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &argument);
    pthread_mutex_unlock(&lock);

    *out = (struct table_encoding){.attr = {.type = attr.type,
                                            .config = attr.config,
                                            .config1 = attr.config1,
                                            .config2 = attr.config2}};
    if (checked(request, result) == PFM_SUCCESS)
        read_full_name(request, full, out);
    free(full);
    *reason = pfm.strerror(result);
    return verdict_of(result);
}

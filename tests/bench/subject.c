/*
 * The measured program. Usage: bench-subject WORKLOAD AMOUNT
 * When it is done it prints how many nanoseconds the work took.
 */
#include "subject.h"

#include "clock.h"

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    KEYS = 256,
    WARM_UP_SAMPLES = 200
};

static unsigned keys[KEYS];
static int there[2];
static int back[2];

static int compare_keys(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left;
    unsigned b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

__attribute__((noinline)) static void subject_scramble(void)
{
    static unsigned state = 1;
    for (int i = 0; i < 64 * KEYS; i++)
        keys[i % KEYS] = state = state * 1664525 + 1013904223;
}

/* Spends its time in this program, in libc and in the kernel. */
static void compute(long rounds)
{
    while (rounds--) {
        subject_scramble();
        qsort(keys, KEYS, sizeof *keys, compare_keys);
        for (int i = 0; i < KEYS / 16; i++) {
            char path[32];
            snprintf(path, sizeof path, "/proc/self/%.3f", keys[i] / 7.0);
            keys[i] += (unsigned)access(path, F_OK);
        }
    }
}

static void compute_for_samples(long samples)
{
    for (clock_t end = clock() + samples * SAMPLE_PERIOD_NS / 1000; clock() < end;)
        compute(2);
}

static void *echo(void *unused)
{
    for (char byte = 0; read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1;)
        continue;
    return unused;
}

static pthread_t start_thread(void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL))
        errx(EXIT_FAILURE, "cannot start a thread");
    return thread;
}

static void switch_threads(long rounds)
{
    if (pipe(there) || pipe(back))
        err(EXIT_FAILURE, "pipe");
    pthread_t partner = start_thread(echo);
    for (char byte = 0; rounds--;)
        if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
            err(EXIT_FAILURE, "pipe");
    close(there[1]);
    pthread_join(partner, NULL);
}

static void *do_nothing(void *unused)
{
    return unused;
}

static void create_threads(long threads)
{
    while (threads--)
        pthread_join(start_thread(do_nothing), NULL);
}

static const struct {
    const char *name;
    void (*run)(long amount);
} workloads[] = {
    {"compute", compute},
    {"samples", compute_for_samples},
    {"switch", switch_threads},
    {"spawn", create_threads},
};

/* Where threads land would otherwise change the time more than any counter does. */
static void stay_on_last_cpu(void)
{
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus))
        err(EXIT_FAILURE, "sched_getaffinity");
    for (size_t cpu = 0; CPU_COUNT(&cpus) > 1; cpu++)
        CPU_CLR(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        stay_on_last_cpu();
        char byte = 0;
        if (write(STDOUT_FILENO, &byte, 1) != 1 || read(STDIN_FILENO, &byte, 1) != 1)
            return EXIT_FAILURE;
        /* It warms the caches, and gives a sampler something: a short thread gets no sample. */
        compute_for_samples(WARM_UP_SAMPLES);
        uint64_t start = clock_now_ns();
        workloads[i].run(strtol(argv[2], NULL, 10));
        printf("took %llu\n", (unsigned long long)(clock_now_ns() - start));
        return EXIT_SUCCESS;
    }
    errx(2, "usage: bench-subject compute|samples|switch|spawn AMOUNT");
}

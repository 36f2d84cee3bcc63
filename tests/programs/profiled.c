/*
 * Spends CPU time in known places. It carries out its arguments in order:
 *
 *   stop             stops itself with SIGSTOP
 *   split MS         three quarters of that time in main;repeat;outer;heavy, the rest in light
 *   names MS         in functions with C++ and Rust names
 *   vdso MS          in the vDSO
 *   stacks MS        under stacks that never repeat
 *   library PATH MS  in a library, which is then unloaded
 *   jit NAME MS      in generated code, always at one address, that its perf map calls NAME
 *   fork             goes on in a child, and waits for it
 *   exec PROGRAM...  execs
 */
#include "profiled.h"

#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Aligned, so that the same loop is as fast in each. */
#define SPINNER(function, symbol)                                                                  \
    FRAME __attribute__((aligned(64))) static void function(long rounds) __asm__(symbol);          \
    static void function(long rounds)                                                              \
    {                                                                                              \
        KEEP_FRAME();                                                                              \
        SPIN(rounds);                                                                              \
    }

SPINNER(heavy, "heavy")
SPINNER(light, "light")
SPINNER(cxx, "_ZN6shapes3BoxIiE6volumeEv")
SPINNER(old_rust, "_ZN6shapes6circle4area17h0123456789abcdefE")
SPINNER(new_rust, "_RNvNtCs1234_6shapes6square4area")

FRAME static void outer(void)
{
    heavy(3L * ROUNDS);
    light(ROUNDS);
    KEEP_FRAME();
}

FRAME static void call_mangled(void)
{
    cxx(ROUNDS);
    old_rust(ROUNDS);
    new_rust(ROUNDS);
}

FRAME static void call_vdso(void)
{
    for (int i = 0; i < ROUNDS / 10; i++) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        clock_getres(CLOCK_MONOTONIC, &now);
    }
}

/* Each bit of `path` picks one of two return addresses. */
/* NOLINTNEXTLINE(misc-no-recursion) */
FRAME static void branch(uint64_t path, int depth)
{
    if (!depth) {
        light(ROUNDS / 10);
    } else if (path & 1) {
        branch(path >> 1 | path << 63, depth - 1);
        __asm__ volatile("nop");
    } else {
        branch(path >> 1, depth - 1);
    }
    KEEP_FRAME();
}

static void call_through_new_stack(void)
{
    static uint64_t path;
    path = path * 6364136223846793005 + 1442695040888963407;
    branch(path ^ path >> 32, 100);
}

static long thread_time_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

FRAME static void repeat(void (*work)(void), const char *milliseconds)
{
    if (!milliseconds)
        errx(2, "a number of milliseconds is missing");
    long end = thread_time_us() + strtol(milliseconds, NULL, 10) * 1000;
    while (thread_time_us() < end)
        work();
}

static void run_library(const char *path, const char *milliseconds)
{
    void *library = dlopen(path, RTLD_NOW);
    void (*function)(void) = library ? (void (*)(void))dlsym(library, "neighbour") : NULL;
    if (!function)
        errx(1, "%s", dlerror());
    repeat(function, milliseconds);
    dlclose(library);
}

static void run_generated(const char *name, const char *milliseconds)
{
#ifdef __aarch64__
    /* mov x0, 0x40000; 1: subs x0, x0, 1; b.ne 1b; ret */
    static const uint32_t loop[] = {0xd2a00080, 0xf1000400, 0x54ffffe1, 0xd65f03c0};
#else
    /* mov $0x40000, %eax; 1: dec %eax; jnz 1b; ret */
    static const uint8_t loop[] = {0xb8, 0, 0, 4, 0, 0xff, 0xc8, 0x75, 0xfc, 0xc3};
#endif
    static char *code;
    if (!code)
        code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED || !code)
        err(1, "mmap");
    memcpy(code, loop, sizeof loop);
    __builtin___clear_cache(code, code + sizeof loop);

    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = *name ? fopen(path, "ae") : NULL;
    if (map) {
        fprintf(map, "%lx %zx %s\n", (unsigned long)code, sizeof loop, name);
        fclose(map);
    }
    repeat((void (*)(void))code, milliseconds);
}

static void go_on_in_child(void)
{
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (child)
        exit(waitpid(child, NULL, 0) < 0);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *command = argv[i];
        if (!strcmp(command, "stop")) {
            raise(SIGSTOP);
        } else if (!strcmp(command, "split")) {
            repeat(outer, argv[++i]);
        } else if (!strcmp(command, "names")) {
            repeat(call_mangled, argv[++i]);
        } else if (!strcmp(command, "vdso")) {
            repeat(call_vdso, argv[++i]);
        } else if (!strcmp(command, "stacks")) {
            repeat(call_through_new_stack, argv[++i]);
        } else if (!strcmp(command, "library") && i + 2 < argc) {
            run_library(argv[i + 1], argv[i + 2]);
            i += 2;
        } else if (!strcmp(command, "jit") && i + 2 < argc) {
            run_generated(argv[i + 1], argv[i + 2]);
            i += 2;
        } else if (!strcmp(command, "fork")) {
            go_on_in_child();
        } else if (!strcmp(command, "exec") && i + 1 < argc) {
            execvp(argv[i + 1], argv + i + 1);
            err(127, "%s", argv[i + 1]);
        } else {
            errx(2, "cannot make sense of %s", command);
        }
    }
    return 0;
}

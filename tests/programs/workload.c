#include "workload.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Not in .bss, part of which the kernel writes to at exec. */
static volatile uint64_t watched __attribute__((aligned(64))) = 1;

/* Where this task's answers go, and whether that is a socket from `workload tell`. */
static _Thread_local int answers = STDOUT_FILENO;
static _Thread_local int listener = -1;

static void run_commands(char **words);

__attribute__((noinline)) void write_watched(long count)
{
    while (count--)
        watched = (uint64_t)count;
}

/* Exactly two instructions a round. */
__attribute__((noinline)) static void loop(long rounds)
{
    if (!rounds)
        return;
#if defined(__aarch64__)
    __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(rounds) : : "cc");
#else
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#endif
}

static long thread_time_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void spin(long milliseconds)
{
    for (long end = thread_time_us() + milliseconds * 1000; thread_time_us() < end;)
        loop(200000);
}

static void doze(long milliseconds)
{
    struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    TEMP_FAILURE_RETRY(nanosleep(&time, &time));
}

static void touch_pages(long pages)
{
    size_t page_size = (size_t)getpagesize();
    size_t size = (size_t)pages * page_size;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        err(1, "mmap");
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += page_size)
        *(volatile char *)(memory + offset) = 1;
    munmap(memory, size);
}

static void call_getppid(long count)
{
    while (count--)
        syscall(SYS_getppid);
}

static void pin(long cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    if (sched_setaffinity(0, sizeof set, &set))
        err(1, "CPU %ld", cpu);
}

static void set_dumpable(long dumpable)
{
    if (prctl(PR_SET_DUMPABLE, dumpable))
        err(1, "PR_SET_DUMPABLE");
}

static void answer(long number)
{
    dprintf(answers, "%ld\n", number);
}

static void write_in_pool(long count_each)
{
    answer(pool_write(count_each));
}

static void calm(void)
{
    answer(pool_calm());
}

static pid_t start_process(void)
{
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    return child;
}

static void write_in_child(long count)
{
    pid_t child = start_process();
    if (!child) {
        write_watched(count);
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

static void finish(void)
{
    if (answers != STDOUT_FILENO)
        socket_finish(answers);
}

static _Noreturn void serve(void)
{
    for (;;) {
        char **words = NULL;
        answers = socket_receive(listener, &words);
        run_commands(words);
        finish();
        close(answers);
    }
}

/* The answer's reader sees its end only when this copy of the descriptor is closed too. */
static _Noreturn void announce_and_serve(int announcement)
{
    listener = socket_listen();
    dprintf(announcement, "%d\n", gettid());
    close(announcement);
    serve();
}

static void *run_thread(void *announcement)
{
    announce_and_serve((int)(intptr_t)announcement);
}

static void start_thread(void)
{
    pthread_t thread;
    intptr_t announcement = fcntl(answers, F_DUPFD_CLOEXEC, 0);
    errno = pthread_create(&thread, NULL, run_thread, (void *)announcement);
    if (errno)
        err(1, "pthread_create");
    pthread_detach(thread);
}

static void start_child(void)
{
    if (start_process())
        return;
    pool_forget();
    close(listener);
    announce_and_serve(answers);
}

static void start_serving(void)
{
    listener = socket_listen();
    serve();
}

static void end_thread(void)
{
    finish();
    close(listener);
    close(answers);
    syscall(SYS_exit, 0);
}

static void end_process(void)
{
    finish();
    _exit(0);
}

static _Noreturn void execute(char **arguments)
{
    signal(SIGCHLD, SIG_DFL);
    execvp(arguments[0], arguments);
    err(127, "%s", arguments[0]);
}

/* With no program, runs this one again, which answers once it takes commands. */
static _Noreturn void exec_program(char **arguments)
{
    if (*arguments) {
        finish();
        execute(arguments);
    }
    char connection[16];
    snprintf(connection, sizeof connection, "%d", dup(answers));
    execute((char *[]){program_invocation_name, "resume", connection, NULL});
}

static void resume(long connection)
{
    listener = socket_listen();
    socket_finish((int)connection);
    close((int)connection);
    serve();
}

static void print_address(void)
{
    dprintf(answers, "%p\n", (const void *)&watched);
}

static const struct command {
    const char *name;
    void (*with_number)(long);
    void (*alone)(void);
} commands[] = {
    {"write", .with_number = write_watched},
    {"loop", .with_number = loop},
    {"spin", .with_number = spin},
    {"sleep", .with_number = doze},
    {"touch", .with_number = touch_pages},
    {"getppid", .with_number = call_getppid},
    {"pin", .with_number = pin},
    {"dumpable", .with_number = set_dumpable},
    {"threads", .with_number = pool_grow},
    {"each", .with_number = write_in_pool},
    {"join", .alone = pool_join},
    {"churn", .with_number = pool_churn},
    {"calm", .alone = calm},
    {"fork", .with_number = write_in_child},
    {"thread", .alone = start_thread},
    {"child", .alone = start_child},
    {"serve", .alone = start_serving},
    {"resume", .with_number = resume},
    {"leave", .alone = end_thread},
    {"exit", .alone = end_process},
    {"address", .alone = print_address},
};

static long parse_number(const char *command, const char *word)
{
    char *end = NULL;
    long number = word ? strtol(word, &end, 10) : -1;
    if (number < 0 || end == word || *end)
        errx(2, "%s needs a number", command);
    return number;
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(commands[i].name, name))
            return &commands[i];
    errx(2, "unknown command %s", name);
}

static void run_commands(char **words)
{
    while (*words) {
        const char *name = *words++;
        if (!strcmp(name, "exec"))
            exec_program(words);
        if (!strcmp(name, "name") && *words) {
            prctl(PR_SET_NAME, *words++);
            continue;
        }
        const struct command *command = find_command(name);
        if (command->alone)
            command->alone();
        else
            command->with_number(parse_number(name, *words++));
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: workload COMMAND... | workload tell TASK COMMAND...");
    if (argc > 2 && !strcmp(argv[1], "tell"))
        return socket_tell(argv[2], argv + 3);
    signal(SIGCHLD, SIG_IGN);
    run_commands(argv + 1);
    return 0;
}

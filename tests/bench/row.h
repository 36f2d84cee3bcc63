/* A row is one piece of work, done in turn by pmufs, by its peer and by the floor. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define STRING(macro) QUOTED(macro)
#define QUOTED(text) #text
#define SLOWDOWN_HZ 4000

enum side {
    PMUFS,
    PEER,
    FLOOR,
    SIDES
};

enum quantity {
    ELAPSED,
    CPU_TIME,
    MEMORY,
    WAKE_UPS
};

enum growth {
    FIXED,      /* the row has one size */
    SAME_COST,  /* the figure should not depend on the size */
    LINEAR_COST /* the figure should grow no faster than the size */
};

enum {
    MOST_ROUNDS = 201
};

/* A shell command, and a text that each run of it must print. */
struct command {
    const char *line;
    const char *proof;
};

struct row {
    const char *name;
    const char *work;
    const char *peer;  /* NULL if there is none */
    const char *floor; /* likewise */
    /* The least that the peer's figure divided by pmufs's may be; 0 for no bar. */
    double bar;
    enum quantity quantity;
    int rounds;

    long size;
    const char *size_unit;
    enum growth growth;
    int events;       /* in each unit of the size, if more than one */
    long descriptors; /* that the daemon holds for each unit of the size */

    void (*prepare)(void);
    /* Does the work once, checks what came of it, and returns the figure. Exits on a failure. */
    double (*measure)(enum side side);

    /* Parameters of those two. */
    const char *file;
    const char *event;
    const char *workload;
    int repeats;
    bool grouped;
    bool all_run;
    bool reopens;    /* a sweep opens and closes its file, as cat does */
    bool bare_floor; /* of a slow-down: under the events that pmufs needs, else under none */
    bool once;       /* its commands are too slow to repeat */
    struct command commands[SIDES];
};

/* A heading and its rows. */
struct part {
    const char *name;
    const char *title;
    const struct row *rows;
    size_t count;
};

extern const struct part table_part, rest_part;

/* What this process measures. */
extern struct row row;

/* reads.c */
void prepare_reads(void);
void prepare_threads(void);
void prepare_shared(void);
double measure_preads(enum side side);
double measure_readers(enum side side);
double measure_opens(enum side side);
double measure_attaches(enum side side);
double measure_detaches(enum side side);
double measure_other_user(enum side side);

/* sweeps.c */
void prepare_sweeps(void);
void prepare_bare_sweeps(void);
void prepare_crowd(void);
double measure_sweeps(enum side side);
double measure_against_stat(enum side side);
double measure_stat_readers(enum side side);
double measure_memory(enum side side);
double measure_idle(enum side side);

/* recordings.c */
void prepare_recording(void);
double measure_recording(enum side side);
double measure_slowdown(enum side side);
void prepare_stacks(void);
void prepare_slowdown(void);

/* commands.c */
void prepare_listing(void);
double measure_command(enum side side);
double measure_start(enum side side);

/* Whole files and their text. As everywhere in the benchmark, a failure ends the process. */
#pragma once

#include <stddef.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum {
    CAT_BUFFER_SIZE = 128 << 10
};

/* Exits with the message and errno if `result` is negative. */
long must(long result, const char *what);
void *allocate(size_t count, size_t size);
/* The text lasts as long as the process. */
char *format(const char *pattern, ...) PRINTF_LIKE;

int open_to_read(const char *path);
int open_to_write(const char *path);
/* Reads to the end. The text lasts until the next call of either. */
char *read_rest(int fd);
char *read_file(const char *path);
/* In reads of CAT_BUFFER_SIZE. */
void copy_file(const char *path, int to);
/* The size of cat's reads of that file. */
size_t buffer_size_for(const char *path);
/* With pread from offset 0, as an agent polls. */
void copy_afresh(int fd, int to, char *buffer, size_t size);

long count_of(const char *text, const char *word);
/* The number after the first `word`, which must be there. */
double number_after(const char *text, const char *word);
/* The sum of the numbers in field `index`, from 0, of the lines that have `word`. */
double sum_of_field(const char *text, const char *word, char separator, int index);
void expect_between(double value, double least, double most, const char *what);

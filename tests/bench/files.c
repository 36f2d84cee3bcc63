#include "files.h"

#include <err.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

long must(long result, const char *what)
{
    if (result < 0)
        err(EXIT_FAILURE, "%s", what);
    return result;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        err(EXIT_FAILURE, "calloc");
    return memory;
}

char *format(const char *pattern, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    must(vasprintf(&text, pattern, arguments), "vasprintf");
    va_end(arguments);
    return text;
}

int open_to_read(const char *path)
{
    return (int)must(open(path, O_RDONLY | O_CLOEXEC), path);
}

int open_to_write(const char *path)
{
    return (int)must(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), path);
}

char *read_rest(int fd)
{
    static char *text;
    static size_t capacity;
    size_t length = 0;
    for (long got = 1; got; length += (size_t)got) {
        if (capacity <= length + CAT_BUFFER_SIZE) {
            capacity = 2 * (length + CAT_BUFFER_SIZE);
            char *larger = realloc(text, capacity);
            if (!larger)
                err(EXIT_FAILURE, "realloc");
            text = larger;
        }
        got = must(read(fd, text + length, CAT_BUFFER_SIZE), "read");
    }
    text[length] = '\0';
    return text;
}

char *read_file(const char *path)
{
    int fd = open_to_read(path);
    char *text = read_rest(fd);
    close(fd);
    return text;
}

void copy_file(const char *path, int to)
{
    static char buffer[CAT_BUFFER_SIZE];
    int fd = open_to_read(path);
    for (long got = 0; (got = must(read(fd, buffer, sizeof buffer), path));)
        if (write(to, buffer, (size_t)got) != got)
            err(EXIT_FAILURE, "copying %s", path);
    close(fd);
}

size_t buffer_size_for(const char *path)
{
    struct stat status;
    must(stat(path, &status), path);
    return status.st_blksize > CAT_BUFFER_SIZE ? (size_t)status.st_blksize : CAT_BUFFER_SIZE;
}

void copy_afresh(int fd, int to, char *buffer, size_t size)
{
    /* A short read is the end: no file but a stream holds text back. */
    long got = (long)size;
    for (off_t offset = 0; got == (long)size; offset += got) {
        got = must(pread(fd, buffer, size, offset), "pread");
        if (write(to, buffer, (size_t)got) != got)
            err(EXIT_FAILURE, "copying");
    }
}

long count_of(const char *text, const char *word)
{
    long count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

double number_after(const char *text, const char *word)
{
    const char *found = strstr(text, word);
    if (!found)
        errx(EXIT_FAILURE, "no \"%s\" in: %.500s", word, text);
    return strtod(found + strlen(word), NULL);
}

double sum_of_field(const char *text, const char *word, char separator, int index)
{
    double sum = 0;
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1) {
        if (!memmem(text, (size_t)(end - text), word, strlen(word)))
            continue;
        const char *field = text;
        for (int passed = 0; passed < index && field < end; field++)
            passed += *field == separator;
        sum += strtod(field, NULL);
    }
    return sum;
}

void expect_between(double value, double least, double most, const char *what)
{
    if (value < least || value > most)
        errx(EXIT_FAILURE, "%s: %.0f, expected %.0f to %.0f", what, value, least, most);
}

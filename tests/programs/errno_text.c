/* Prints the message of an errno that is given by name. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: errno-text NAME");
    for (int number = 1; number <= EHWPOISON; number++) {
        const char *name = strerrorname_np(number);
        if (name && !strcmp(name, argv[1]))
            return puts(strerror(number)) < 0;
    }
    errx(2, "%s is not an errno", argv[1]);
}

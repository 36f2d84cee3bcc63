#include "workload.h"

#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    MESSAGE_SIZE = 4096,
    WORD_LIMIT = 255
};

static const char finished[] = "finished";

static int socket_for(long task, struct sockaddr_un *address)
{
    const char *directory = getenv("SCRATCH");
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s/.workload-%ld",
             directory ? directory : ".", task);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        err(1, "socket");
    return fd;
}

int socket_listen(void)
{
    struct sockaddr_un address;
    int fd = socket_for(gettid(), &address);
    unlink(address.sun_path);
    if (bind(fd, (struct sockaddr *)&address, sizeof address) || chmod(address.sun_path, 0666) ||
        listen(fd, SOMAXCONN))
        err(1, "%s", address.sun_path);
    return fd;
}

int socket_receive(int listener, char ***words)
{
    static _Thread_local char message[MESSAGE_SIZE + 1];
    static _Thread_local char *list[WORD_LIMIT + 1];
    int connection = (int)TEMP_FAILURE_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
    if (connection < 0)
        err(1, "accept");
    ssize_t size = TEMP_FAILURE_RETRY(recv(connection, message, MESSAGE_SIZE, 0));
    size_t count = 0;
    for (char *word = message; word < message + size && count < WORD_LIMIT;
         word += strlen(word) + 1)
        list[count++] = word;
    list[count] = NULL;
    *words = list;
    return connection;
}

void socket_finish(int connection)
{
    send(connection, finished, sizeof finished, MSG_NOSIGNAL);
}

int socket_tell(const char *task, char **words)
{
    char message[MESSAGE_SIZE];
    size_t size = 0;
    for (; *words; words++) {
        size_t length = strlen(*words) + 1;
        if (length > sizeof message - size)
            errx(2, "the command line is too long");
        memcpy(message + size, *words, length);
        size += length;
    }
    struct sockaddr_un address;
    int fd = socket_for(strtol(task, NULL, 10), &address);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) || send(fd, message, size, 0) < 0)
        err(1, "task %s takes no commands", task);
    /* Reading on to the end makes `exit` and `exec` return only once they have happened. */
    bool done = false;
    for (ssize_t got; (got = recv(fd, message, sizeof message, 0)) > 0;) {
        if (got == sizeof finished && !memcmp(message, finished, sizeof finished))
            done = true;
        else
            fwrite(message, 1, (size_t)got, stdout);
    }
    if (!done)
        errx(1, "task %s ended in the middle of a command", task);
    return 0;
}

/* A process that does known amounts of work on command. docs/testing.md lists the commands. */
#pragma once

/* Writes to the watched address exactly `count` times. */
void write_watched(long count);

/* Threads that sleep until they are given work. */
void pool_grow(long count);
/* Returns the number of writes made. */
long pool_write(long count_each);
void pool_join(void);
/* Until pool_calm, a thread replaces the pool's oldest thread with a new one, again and again. */
void pool_churn(long pause_us);
/* Returns the number of threads that were replaced. */
long pool_calm(void);
/* For a forked child, which has none of the threads. */
void pool_forget(void);

/* Each task that takes commands has a socket in $SCRATCH, named by its thread id. */
int socket_listen(void);
/* Waits for a command line and returns its connection. `words` ends in NULL. */
int socket_receive(int listener, char ***words);
/* Sends a command line, prints the answer, and returns an exit status. */
int socket_tell(const char *task, char **words);
/* Tells the sender that every command has been carried out. */
void socket_finish(int connection);

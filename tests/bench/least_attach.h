/* The system calls that no exact attach can do without, for the floor. One attach at a time. */
#pragma once

#include <sys/types.h>

/* The process sleeps, and its threads have consecutive ids. */
void least_attach(pid_t process, pid_t caller);
void least_read(void);
void least_detach(void);

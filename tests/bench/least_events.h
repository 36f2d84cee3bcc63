/* The kernel events that pmufs needs on a process of one thread, with no program behind them. */
#pragma once

#include <sys/types.h>

/* OS_EVENTS and a sentinel. */
void least_count(pid_t process);
/* For each CPU a clock that samples and a tracker, and a sentinel. */
void least_sample(pid_t process, unsigned frequency);
/* Closes them, and returns the nanoseconds that their clocks have counted. */
double least_finish(void);

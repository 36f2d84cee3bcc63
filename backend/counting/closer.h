/* Descriptors that are on their way to being closed. */
#pragma once

#include <stdbool.h>

int closer_init(void);
/* Closes on a thread of its own: the last descriptor of a tracepoint takes up to 100 ms. */
void closer_close_later(int fd);

/* Brackets other closing that goes on after a reply has been sent. */
void closer_begin(void);
void closer_end(void);
bool closer_is_busy(void);
/* Waits, for a second at most, until nothing is left to close. */
void closer_wait(void);

#pragma once

#include "text.h"

/* One line, to stderr until log_to_syslog is called. */
void log_error(const char *format, ...) PRINTF_LIKE(1, 2);
void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_to_syslog(void);

/* Keeps libfuse's messages back, for a line of our own to quote; NULL logs them again. */
void log_capture_libfuse(struct text *messages);

#include "log.h"

#include "escape.h"

#include <fuse_log.h>
#include <stdio.h>
#include <syslog.h>

static bool use_syslog;
static struct text *captured;

static void PRINTF_LIKE(2, 0) log_line(int priority, const char *format, va_list arguments)
{
    SCOPED_TEXT message = {0};
    SCOPED_TEXT line = {0};
    text_vprintf(&message, format, arguments);
    while (message.length && message.data[message.length - 1] == '\n')
        message.length--;
    escape_field(&line, text_string(&message));
    if (use_syslog)
        syslog(priority, "%s", text_string(&line));
    else
        (void)fprintf(stderr, "pmufs: %s\n", text_string(&line));
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LOG_ERR, format, arguments);
    va_end(arguments);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LOG_INFO, format, arguments);
    va_end(arguments);
}

void log_to_syslog(void)
{
    openlog("pmufs", LOG_PID | LOG_NDELAY, LOG_DAEMON);
    use_syslog = true;
}

static void PRINTF_LIKE(2, 0)
    log_for_libfuse(enum fuse_log_level level, const char *format, va_list arguments)
{
    if (!captured) {
        log_line((int)level, format, arguments);
        return;
    }
    text_vprintf(captured, format, arguments);
    if (captured->length && captured->data[captured->length - 1] == '\n')
        captured->length--;
}

void log_capture_libfuse(struct text *messages)
{
    captured = messages;
    fuse_set_log_func(log_for_libfuse);
}

#include "base/error.h"

#include "platform/libc.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *ctrf_version(void) {
    return CTRF_VERSION;
}

const char *ctrf_status_name(ctrf_status_t status) {
    static const char *const names[] = {
        "success",       "bad argument",      "bad input",       "past a limit",
        "out of memory", "file error",        "damaged model",   "newer model format",
        "cancelled",     "a callback failed", "numeric failure",
    };
    return status >= 0 && status <= CTRF_ERROR_NUMERIC ? names[status] : "unknown status";
}

void ctrf_describe(ctrf_error_t *error, ctrf_status_t status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ctrf_describe_errno(ctrf_error_t *error, const char *action, const char *path) {
    char buffer[128];
    const char *cause = ctrf_strerror(errno, buffer, sizeof buffer);
    ctrf_describe(error, CTRF_ERROR_IO, "cannot %s '%.300s': %s", action, path, cause);
}

/* The error's layout has no room for a number, so the message carries it. */
static const char DOCUMENT_PREFIX[] = "document ";

int64_t ctrf_error_document(const ctrf_error_t *error, const char **cause) {
    const char *message = error ? error->message : NULL;
    if (cause)
        *cause = message;
    if (!message || strncmp(message, DOCUMENT_PREFIX, sizeof DOCUMENT_PREFIX - 1) != 0)
        return -1;
    const char *digits = message + sizeof DOCUMENT_PREFIX - 1, *end = digits;
    int64_t document = 0;
    for (; *end >= '0' && *end <= '9' && document < INT64_MAX / 100; end++)
        document = 10 * document + (*end - '0');
    if (end == digits || (*end != ':' && *end != ',') || end[1] != ' ')
        return -1;
    if (cause)
        *cause = end + 2;
    return document;
}

ctrf_status_t ctrf_in_document(ctrf_status_t status, size_t document, ctrf_error_t *error) {
    if (status != CTRF_OK && error) {
        ctrf_error_t cause = *error;
        ctrf_describe(error, status, "%s%zu: %s", DOCUMENT_PREFIX, document, cause.message);
    }
    return status;
}

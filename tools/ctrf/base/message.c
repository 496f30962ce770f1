#include "base/message.h"

#include "base/terminal.h"

#include <stdarg.h>
#include <stdio.h>

static bool silent;

void describe(ctrf_error_t *error, const char *format, ...) {
    ctrf_error_t described = {.status = CTRF_ERROR_INPUT};
    va_list values;
    va_start(values, format);
    vsnprintf(described.message, sizeof described.message, format, values);
    va_end(values);
    *error = described;
}

bool take_document_number(ctrf_error_t *error, size_t *document) {
    const char *cause;
    int64_t number = ctrf_error_document(error, &cause);
    if (number < 0)
        return false;
    *document = (size_t)number;
    describe(error, "%s", cause);
    return true;
}

static void write_line(const char *prefix, const char *text) {
    buffer_t line = {0};
    add_escaped(&line, slice_of(text));
    progress_clear();
    fprintf(stderr, "%s%s\n", prefix, line.bytes);
    free(line.bytes);
}

static void say(const char *prefix, const char *format, va_list values) {
    char *text;
    int length = vasprintf(&text, format, values);
    write_line(prefix, allocated(length < 0 ? NULL : text));
    free(text);
}

void show_error(const ctrf_error_t *error) {
    write_line("ctrf: ", error->message);
}

void note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!silent)
        say("", format, values);
    va_end(values);
}

void warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("Warning: ", format, values);
    va_end(values);
}

void silence_notes(void) {
    silent = true;
}

excerpt_t excerpt(const char *text, size_t length) {
    excerpt_t result;
    buffer_t printable = {0};
    add_printable(&printable, text, length, sizeof result.text - sizeof "...");
    memcpy(result.text, printable.bytes, printable.length + 1);
    free(printable.bytes);
    return result;
}

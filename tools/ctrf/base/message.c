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

static void say(const char *prefix, const char *format, va_list values) {
    progress_clear();
    fputs(prefix, stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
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

void add_printable(buffer_t *out, const char *text, size_t length, size_t limit) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t kept = length < limit ? length : limit;
    while (kept > 0 && kept < length && (bytes[kept] & 0xC0) == 0x80)
        kept--;
    for (size_t i = 0; i < kept; i++) {
        bool high_control = bytes[i] == 0xC2 && i + 1 < kept && bytes[i + 1] < 0xA0;
        bool control = high_control || bytes[i] < ' ' || bytes[i] == 0x7F;
        buffer_add(out, control ? " " : text + i, 1);
        i += high_control;
    }
    buffer_text(out, kept < length ? "..." : "");
}

excerpt_t excerpt(const char *text, size_t length) {
    excerpt_t result;
    buffer_t printable = {0};
    add_printable(&printable, text, length, sizeof result.text - sizeof "...");
    memcpy(result.text, printable.bytes, printable.length + 1);
    free(printable.bytes);
    return result;
}

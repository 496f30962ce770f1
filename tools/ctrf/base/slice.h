/* A piece of someone else's text, which need not end with NUL. */
#ifndef CTRF_COMMAND_SLICE_H
#define CTRF_COMMAND_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} slice_t;

static inline void skip_bytes(slice_t *rest, size_t count) {
    rest->bytes += count;
    rest->length -= count;
}

/* Without the white space at its ends, no-break spaces included. */
slice_t trimmed(slice_t text);

/* Removes from `rest` and returns what comes before its first `separator`, or all of it. */
slice_t take_until(slice_t *rest, char separator);

/* Removes `prefix`, in any letter case, if `rest` starts with it. */
bool take_prefix(slice_t *rest, const char *prefix);

/* Whether `text` is one of the '|'-parted `words`, in any letter case. */
bool is_one_of(slice_t text, const char *words);

/* The same, in this letter case alone. */
bool is_exactly_one_of(slice_t text, const char *words);

size_t count_byte(slice_t text, char byte);

/* The number of bytes before the first that is not UTF-8. */
size_t utf8_length(slice_t text);

static inline slice_t slice_of(const char *text) {
    return (slice_t){text, strlen(text)};
}

#endif

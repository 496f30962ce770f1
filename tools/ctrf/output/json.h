/* Writing JSON into a buffer. Building a tree, or printf, would take longer than the
 * inference whose results are being written. */
#ifndef CTRF_COMMAND_JSON_H
#define CTRF_COMMAND_JSON_H

#include "base/buffer.h"
#include "base/slice.h"
#include "output/digits.h"

/* Significant digits: all that a float holds, and enough to read a float back exactly. */
enum { FLOAT_DIGITS = 7, EXACT_DIGITS = 9 };

/* A finite number, much as %g writes it, to at most 9 significant digits. */
void add_number(buffer_t *out, double value, int digits);

/* Each of these adds a comma first, unless it begins a line, list or object, or follows a key. */
void put_open(buffer_t *out, char bracket);
void put_key(buffer_t *out, const char *key);
void put_raw(buffer_t *out, slice_t json);
void put_string(buffer_t *out, slice_t text);
void put_number(buffer_t *out, double value, int digits); /* null unless finite */
void put_count(buffer_t *out, size_t count);
void put_floats(buffer_t *out, const float *values, size_t count, int digits);
void put_doubles(buffer_t *out, const double *values, size_t count);

/* For the hottest loops, which ask for room once and then write through a pointer. */
#define WRITE_LITERAL(at, text) ((char *)memcpy(at, text, sizeof(text) - 1) + sizeof(text) - 1)
char *write_string(char *at, slice_t text);

static inline size_t string_room(slice_t text) {
    return (sizeof "\\u0000" - 1) * text.length + 2;
}

#endif

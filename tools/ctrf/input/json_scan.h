/* The pieces of JSON, taken from the start of `rest`.
 *
 * A parser that builds a tree takes as long over a review as inference does. It would also refuse
 * long ids, and two things that Python writes: NaN, and half of a surrogate pair. */
#ifndef CTRF_COMMAND_JSON_SCAN_H
#define CTRF_COMMAND_JSON_SCAN_H

#include "base/message.h"
#include "base/slice.h"

static inline void json_skip_space(slice_t *rest) {
    while (rest->length > 0 && (unsigned char)rest->bytes[0] <= ' ')
        skip_bytes(rest, 1);
}

/* Takes `symbol` if it comes next, after any space. */
static inline bool json_take_symbol(slice_t *rest, char symbol) {
    json_skip_space(rest);
    bool found = rest->length > 0 && rest->bytes[0] == symbol;
    skip_bytes(rest, found);
    return found;
}

/* Fails, saying what should have come next. */
int json_expected(const char *what, slice_t rest, ctrf_error_t *error);

/* Adds to `out` the string whose opening quote has been taken. */
int json_take_string(slice_t *rest, buffer_t *out, ctrf_error_t *error);

/* Adds a member's name to `out`, and takes the colon after it. */
int json_take_name(slice_t *rest, buffer_t *out, ctrf_error_t *error);

bool json_take_number(slice_t *rest);

/* Takes a string, list or object up to the mark that closes it, and checks nothing else. Returns
 * false, and takes nothing, if that is not in `rest`. */
bool json_skip_enclosed(slice_t *rest);

#endif

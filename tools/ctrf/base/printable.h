/* Keeping users' text from giving orders to a terminal, or from reversing what stands beside it. */
#ifndef CTRF_COMMAND_PRINTABLE_H
#define CTRF_COMMAND_PRINTABLE_H

#include "base/buffer.h"
#include "base/slice.h"

/* The bytes before the first control character, direction mark or byte that is not UTF-8. Tabs and
 * line ends are harmless. */
size_t harmless_length(slice_t text);

/* Adds `text` with each such character as \uXXXX, which in JSON means the same. */
void add_escaped(buffer_t *out, slice_t text);

/* Adds at most about `limit` bytes of `text` on one line, with a space for each such character. */
void add_printable(buffer_t *out, const char *text, size_t length, size_t limit);

#endif

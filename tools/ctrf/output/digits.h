/* Numbers as text, several times faster than printf. Each call writes at `at`, which must have
 * NUMBER_ROOM bytes, and returns the end. */
#ifndef CTRF_COMMAND_DIGITS_H
#define CTRF_COMMAND_DIGITS_H

#include <stddef.h>

enum { NUMBER_ROOM = 32 };

/* Much as %g writes it, to at most 9 significant digits. */
char *write_number(char *at, double value, int digits);

char *write_count(char *at, size_t count);

#endif

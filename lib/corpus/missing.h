/* Responses that stand for "not rated". */
#ifndef CTRF_CORPUS_MISSING_H
#define CTRF_CORPUS_MISSING_H

#include <stdbool.h>

/* Whether `value` is NaN, or one of the numbers that commas part in `list`. Other entries are words
 * for a file's reader, and match nothing. */
bool ctrf_is_missing(const char *list, double value);

#endif

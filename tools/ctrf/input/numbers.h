/* Numbers and ratings as people write them. */
#ifndef CTRF_COMMAND_NUMBERS_H
#define CTRF_COMMAND_NUMBERS_H

#include "base/slice.h"

typedef enum {
    NUMBER_READ,
    NUMBER_MISSING,   /* blank, or a mark such as N/A */
    NUMBER_AMBIGUOUS, /* 1,234: is that a thousand or one? */
    NUMBER_UNREADABLE
} number_outcome_t;

typedef struct {
    double value;
    double scale; /* the 5 of "4/5"; 0 if none is given */
} rating_t;

/* Reads 4, 4.0, 4,5, 4/5, 80%, "4 stars", "4.0 out of 5 stars" or a row of star signs. */
number_outcome_t parse_rating(slice_t text, bool decimal_comma, rating_t *rating);

/* The same, or else one number among a few words of any language, as in "4 bintang" or "Good (4)".
 * Only for a column that is known to hold ratings, since "Room 4" is no number elsewhere. */
number_outcome_t parse_worded_rating(slice_t text, bool decimal_comma, rating_t *rating);

/* Whether a cell is some program's way to write that it has no value, such as R's NA. */
bool is_null_mark(slice_t text);

/* Reads a finite number with a decimal point, and nothing else. */
bool parse_real(slice_t text, double *value);

/* Reads up to 9 digits, and nothing else. */
bool parse_count(slice_t text, size_t *count);

#endif

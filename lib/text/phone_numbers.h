/* Telling phone and card numbers from dates, prices and ranges. */
#ifndef CTRF_TEXT_PHONE_NUMBERS_H
#define CTRF_TEXT_PHONE_NUMBERS_H

#include "text/characters.h"

enum { CTRF_SHORTEST_PHONE_NUMBER = 7 }; /* in digits */

/* The end of the phone or card number that starts at `at` with a digit, '+' or '(', or NULL. With
 * `codes`, digits in one group count only from ten on. */
const char *ctrf_phone_number_end(const char *at, ctrf_input in, bool codes, bool *card);

#endif

/* The tokeniser's path for Chinese, Japanese, Thai, Lao, Khmer and Burmese. */
#ifndef CTRF_TEXT_UNSPACED_H
#define CTRF_TEXT_UNSPACED_H

#include "text/characters.h"
#include "text/tokens.h"

/* Appends the words of the run that starts at `at` with `first`. Without a dictionary the run is
 * one token. The caller checks the limit on their number. */
ctrf_status_t ctrf_scan_unspaced(const char *text, const char *at, ctrf_input in, ctrf_char first,
                                 const ctrf_dictionary *dictionary, ctrf_tokens *tokens,
                                 ctrf_error_t *error);

#endif

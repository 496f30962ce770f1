/* A token's normal form. */
#ifndef CTRF_TEXT_NORMAL_H
#define CTRF_TEXT_NORMAL_H

#include "text/tokens.h"

/* Appends the normal form of the text from `at` to `end`, and gives its token flags. */
ctrf_status_t ctrf_normalize(const char *at, const char *end, bool fold_case, ctrf_bytes *words,
                             uint32_t *flags, ctrf_error_t *error);

#endif

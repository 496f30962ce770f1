/* A token's normal form. */
#ifndef CTRF_TEXT_NORMAL_H
#define CTRF_TEXT_NORMAL_H

#include "text/tokens.h"

/* Appends the normal form of the text from `at` to its end, and gives its token flags. */
ctrf_status_t ctrf_normalize(const char *at, ctrf_input in, ctrf_bytes *words, uint32_t *flags,
                             ctrf_error_t *error);

/* The fast paths fold "I" to "i". Under dotless_i, this gives those words their normal form. */
ctrf_status_t ctrf_refold_dotless(ctrf_tokens *tokens, const char *text, ctrf_text_rules rules,
                                  ctrf_error_t *error);

#endif

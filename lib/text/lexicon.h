/* The words that are positive, negative or denying. */
#ifndef CTRF_TEXT_LEXICON_H
#define CTRF_TEXT_LEXICON_H

#include "text/tokens.h"

enum { CTRF_ROLE_POSITIVE = 1, CTRF_ROLE_NEGATIVE = 2, CTRF_ROLE_DENYING = 4 };

/* All zeros is empty. */
typedef struct {
    ctrf_strings words;
    ctrf_flags roles; /* by a word's number plus one, so that CTRF_NONE leads to no role */
} ctrf_lexicon;

/* Fills an empty lexicon, which must be freed even after a failure. */
ctrf_status_t ctrf_lexicon_read(ctrf_lexicon *lexicon, const char *polarity, const char *denying,
                                ctrf_error_t *error);
void ctrf_lexicon_free(ctrf_lexicon *lexicon);

static inline uint32_t ctrf_lexicon_roles(const ctrf_lexicon *lexicon, const char *word,
                                          size_t length) {
    return lexicon->roles.at[ctrf_strings_find_padded(&lexicon->words, word, length) + 1];
}

#endif

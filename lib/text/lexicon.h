/* The words that are positive, negative or denying. */
#ifndef CTRF_TEXT_LEXICON_H
#define CTRF_TEXT_LEXICON_H

#include "text/tokens.h"

enum { CTRF_ROLE_POSITIVE = 1, CTRF_ROLE_NEGATIVE = 2, CTRF_ROLE_DENYING = 4 };

enum { CTRF_FILTER_BITS = 18 };

/* All zeros is empty. */
typedef struct {
    ctrf_strings words;
    ctrf_flags roles; /* by a word's number plus one, so that CTRF_NONE leads to no role */
    uint8_t filter[(1 << CTRF_FILTER_BITS) / 8]; /* turns most other words away at once */
} ctrf_lexicon;

/* Fills an empty lexicon, which must be freed even after a failure. */
ctrf_status_t ctrf_lexicon_read(ctrf_lexicon *lexicon, const char *polarity, const char *denying,
                                ctrf_text_rules rules, ctrf_error_t *error);
void ctrf_lexicon_free(ctrf_lexicon *lexicon);

/* Eight bytes must be readable at `word`, here and below. */
static inline uint32_t ctrf_filter_bit(const char *word, size_t length) {
    uint64_t head;
    memcpy(&head, word, sizeof head);
    head &= length ? UINT64_MAX >> (64 - 8 * CTRF_MIN(length, 8)) : 0;
    return (uint32_t)((head + length) * 0x9E3779B97F4A7C15U >> (64 - CTRF_FILTER_BITS));
}

static inline uint32_t ctrf_lexicon_roles(const ctrf_lexicon *lexicon, const char *word,
                                          size_t length) {
    uint32_t bit = ctrf_filter_bit(word, length);
    if (!(lexicon->filter[bit / 8] >> bit % 8 & 1))
        return 0;
    return lexicon->roles.at[ctrf_strings_find_padded(&lexicon->words, word, length) + 1];
}

#endif

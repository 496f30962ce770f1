/* ICU's proposals for the words of scripts without spaces. They change with its version, so they
 * only fill a model's dictionary, by which the fit and inference then both break text. */
#ifndef CTRF_CORPUS_WORD_BREAKS_H
#define CTRF_CORPUS_WORD_BREAKS_H

#include "corpus/tally.h"
#include "text/tokens.h"

/* ICU cuts names, loans and compounds that it lacks into parts, so short sequences of its words are
 * counted too, under keys with this byte between the parts. No token holds it. */
enum { CTRF_MOST_PARTS = 3, CTRF_BETWEEN_PARTS = '\0' };

/* One thread's. All zeros is ready, and ICU is not called until such a script is met. */
typedef struct {
    struct UBreakIterator *iterator;
    ctrf_bytes spaced;
} ctrf_word_breaker;

void ctrf_word_breaker_free(ctrf_word_breaker *breaker);

/* Counts the words of those scripts, and their sequences. Tokens from `raw` text are joined where
 * they touch and broken anew; a caller's own tokens are taken as they are. */
ctrf_status_t ctrf_propose_words(ctrf_word_breaker *breaker, const ctrf_tokens *tokens, bool raw,
                                 ctrf_tally *proposals, ctrf_error_t *error);

#endif

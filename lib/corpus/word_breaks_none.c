/* The scoring library's side of word_breaks.h. It has no ICU, and proposes no word. */
#include "corpus/word_breaks.h"

void ctrf_word_breaker_free(ctrf_word_breaker *breaker) {
    (void)breaker;
}

ctrf_status_t ctrf_propose_words(ctrf_word_breaker *breaker, const ctrf_tokens *tokens, bool raw,
                                 ctrf_tally *proposals, ctrf_error_t *error) {
    (void)breaker, (void)tokens, (void)raw, (void)proposals, (void)error;
    return CTRF_OK;
}

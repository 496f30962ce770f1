/* Runs of tokens that the topics read as one word, such as the seed "value for money". The readout
 * still reads each token. */
#ifndef CTRF_CORPUS_PHRASES_H
#define CTRF_CORPUS_PHRASES_H

#include "text/tokens.h"

/* All zeros is empty. */
typedef struct {
    ctrf_strings starts; /* the first tokens of each phrase, in every number, joined by spaces */
    ctrf_ids words;      /* for each of those, the topic word if it is whole, or else CTRF_NONE */
} ctrf_seed_phrases;

void ctrf_seed_phrases_free(ctrf_seed_phrases *phrases);

/* `tokens` are joined by spaces. */
ctrf_status_t ctrf_seed_phrases_add(ctrf_seed_phrases *phrases, const char *tokens, uint32_t word,
                                    ctrf_error_t *error);

/* Finds the longest phrase that begins at token `first` and stays in its sentence. Sets `word` to
 * its topic word, or CTRF_NONE, and `end` to the token after it. */
ctrf_status_t ctrf_seed_phrases_match(const ctrf_seed_phrases *phrases, const ctrf_tokens *tokens,
                                      size_t first, ctrf_bytes *scratch, uint32_t *word,
                                      size_t *end, ctrf_error_t *error);

#endif

/* A document that comes already cut into words, with its features. */
#ifndef CTRF_COMMAND_TOKENS_H
#define CTRF_COMMAND_TOKENS_H

#include "base/message.h"
#include "base/slice.h"

typedef struct {
    int32_t kind;
    size_t name, first; /* in `names` and `values` */
} token_feature_t;

/* All zeros is empty, once cleared. */
typedef struct {
    buffer_t bytes, names;
    LIST(size_t) offsets;
    LIST(uint8_t) sentence_starts;
    LIST(uint32_t) occurrences; /* only for a bag of words */
    LIST(token_feature_t) features;
    LIST(float) values;
} tokens_t;

void tokens_clear(tokens_t *tokens);
void tokens_free(tokens_t *tokens);
void tokens_add(tokens_t *tokens, slice_t word, bool opens_sentence);

/* The same, for a word that the caller has added to `bytes`. */
void tokens_end_word(tokens_t *tokens, bool opens_sentence);

static inline size_t tokens_count(const tokens_t *tokens) {
    return tokens->sentence_starts.count;
}

/* How many values a feature of this kind has. */
size_t tokens_value_count(const tokens_t *tokens, int32_t kind);

/* The values of a feature, all 0 if it is new. Call it only after the last token is added. */
float *tokens_feature(tokens_t *tokens, int32_t kind, slice_t name, ctrf_error_t *error);

int tokens_to_corpus(const tokens_t *tokens, ctrf_corpus_t *corpus, ctrf_error_t *error);

#endif

/* A vector for each topic word, such that words on one subject have a high cosine.
 *
 * It joins two parts of equal weight, each centred on the frequent words. One is learned from the
 * sentences, in any language. The other comes from outside: from the user's file, or for English
 * from the built-in table. A word that lacks one part has the other at full weight. */
#ifndef CTRF_FIT_TOPICS_VECTORS_H
#define CTRF_FIT_TOPICS_VECTORS_H

#include "base/pool.h"
#include "fit/topics/sentences.h"

/* All zeros is empty; free(rows.at) releases it. */
typedef struct {
    size_t words; /* the topic words that have a row: all, but for the tail of a huge vocabulary */
    size_t width; /* of a row, in whole vectors of every kernel */
    ctrf_floats rows; /* of unit length, or zeros for a word of which nothing is known */
    double coverage;  /* the share of the topic words' uses that have an outside part */
} ctrf_word_vectors;

typedef struct {
    const ctrf_vocabulary *vocabulary;
    const ctrf_sentence_sample *sample; /* gathered */
    const char *outside;                /* "builtin", "none", or the path of a word2vec text file */
    ctrf_text_rules rules;
    const ctrf_kernel *kernel;
    ctrf_pool *pool;
} ctrf_vector_sources;

static inline bool ctrf_names_vector_file(const char *outside) {
    return strcmp(outside, "builtin") != 0 && strcmp(outside, "none") != 0;
}

/* The first words of a vocabulary are its frequent ones. */
static inline size_t ctrf_frequent_words(const ctrf_word_vectors *vectors) {
    enum { FREQUENT_WORDS = 2048 };
    return CTRF_MIN(vectors->words, FREQUENT_WORDS);
}

/* The result depends on no seed, and on no number of threads. */
ctrf_status_t ctrf_learn_word_vectors(ctrf_word_vectors *vectors,
                                      const ctrf_vector_sources *sources, ctrf_error_t *error);

static inline const float *ctrf_word_vector(const ctrf_word_vectors *vectors, size_t word) {
    return vectors->rows.at + word * vectors->width;
}

/* Scales a row to unit length, unless it is all zeros. Returns the length that it had. */
float ctrf_normalise_row(const ctrf_kernel *kernel, float *row, size_t width);

#endif

/* The company that words keep: the mean, over the words around each word, of some values. */
#ifndef CTRF_FIT_TOPICS_COMPANY_H
#define CTRF_FIT_TOPICS_COMPANY_H

#include "base/pool.h"
#include "fit/topics/sentences.h"

typedef struct {
    const ctrf_sentence_sample *sample;
    ctrf_pool *pool;
    size_t words, width;
    const float *values; /* words by width */
    bool adjacent;       /* only the word on each side counts, and not the whole sentence */
} ctrf_company;

/* Fills `means`, words by width, and after them one more row for the average word. A rare word's
 * mean is shrunk to that row. */
ctrf_status_t ctrf_company_means(const ctrf_company *company, float *means, ctrf_error_t *error);

#endif

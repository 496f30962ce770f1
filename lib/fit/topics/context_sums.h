/* The company that words keep: for each, the mean of some row of values over the other words of its
 * sentences, less the mean over all words. */
#ifndef CTRF_FIT_TOPICS_CONTEXT_SUMS_H
#define CTRF_FIT_TOPICS_CONTEXT_SUMS_H

#include "fit/topics/rotation.h"
#include "fit/topics/sentences.h"

/* The sample is summed in parts, so that parts of it can be compared. */
enum { CTRF_SAMPLE_PARTS = 4, CTRF_ALL_PARTS = (1 << CTRF_SAMPLE_PARTS) - 1 };

/* Set the first three, and zero the rest. */
typedef struct {
    const ctrf_sentence_sample *sample;
    ctrf_points values; /* a row for each word that has one; no weights */
    size_t words;       /* the first of those, whose company is wanted */
    struct {
        ctrf_floats sums;   /* a row for each of `words`, then one for all words together */
        ctrf_floats counts; /* likewise */
    } parts[CTRF_SAMPLE_PARTS];
} ctrf_context_sums;

void ctrf_context_sums_free(ctrf_context_sums *company);
ctrf_status_t ctrf_sum_contexts(ctrf_context_sums *company, ctrf_pool *pool, ctrf_error_t *error);

/* Writes the mean row of all words, in the parts whose bits are set. */
void ctrf_context_centre(const ctrf_context_sums *company, unsigned parts, float *centre);

/* Writes a word's company there, shrunk towards 0 if it is rare, and returns its count. */
float ctrf_context_of(const ctrf_context_sums *company, unsigned parts, const float *centre,
                      size_t word, float *row);

#endif

/* How freely each feature's weights may be learned.
 *
 * A feature that follows from the word, such as its part of speech, lets the likelihood predict
 * words from their own tags, and EM then turns topics into word classes. So the share of each token
 * feature's variance that the word explains is measured, and where it is high the feature's weights
 * are the same in every document, and only the response's pull can move them from 0. */
#ifndef CTRF_FIT_TOPICS_HYPERPRIORS_H
#define CTRF_FIT_TOPICS_HYPERPRIORS_H

#include "fit/data/training_set.h"

/* How one feature's Gaussian is learned. */
typedef struct {
    double mean, variance; /* where it starts, and what it is drawn back to */
    double reach;          /* how far from there the mean may go */
    double most_variance;
    bool correlated;
    bool hurried;  /* its sums forget earlier batches faster than the rest do */
    size_t offset; /* in the sums: documents, K weights, K squares, then any K by K products */
} ctrf_hyperprior;

/* Writes one for each feature, from a sample of the documents. */
ctrf_status_t ctrf_choose_hyperpriors(const ctrf_training_set *set, size_t topics,
                                      ctrf_hyperprior *hyperpriors, ctrf_error_t *error);

#endif

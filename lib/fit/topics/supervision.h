/* How the response shapes the topics. After each round of EM a linear model is fitted to the topic
 * shares. In the next round each document's dual variable in that model (its scaled residual, or
 * the SVR's alpha - alpha*) tilts its tokens towards the topics that would mend its prediction.
 *
 * The shares that the model is fitted to are from before the tilt, so they never see the label. */
#ifndef CTRF_FIT_TOPICS_SUPERVISION_H
#define CTRF_FIT_TOPICS_SUPERVISION_H

#include "fit/data/training_set.h"

/* All zeros tilts nothing. */
typedef struct {
    ctrf_floats weights; /* outputs by K; the shares sum to 1, so they hold the intercept too */
    ctrf_doubles costs;
    ctrf_floats solved, variances, alphas;
    CTRF_VECTOR(ctrf_cell) cells;
    ctrf_doubles sums;
} ctrf_supervision;

void ctrf_supervision_free(ctrf_supervision *supervision);

/* Some documents, and a row of K shares for each. */
typedef struct {
    const uint32_t *documents;
    const float *shares;
    size_t count;
} ctrf_sample;

ctrf_status_t ctrf_supervision_fit(ctrf_supervision *supervision, const ctrf_training_set *set,
                                   const ctrf_topics *topics, ctrf_sample sample,
                                   ctrf_error_t *error);

/* The share of the targets' variance that the model explains in a sample, over all ranks. */
ctrf_status_t ctrf_supervision_score(ctrf_supervision *supervision, const ctrf_training_set *set,
                                     size_t topics, ctrf_sample sample, double *score,
                                     ctrf_error_t *error);

/* Writes a row; false if the document needs no tilt. */
bool ctrf_supervision_tilt(const ctrf_supervision *supervision, const ctrf_training_set *set,
                           size_t document, const ctrf_posterior *posterior, float *tilt);

#endif

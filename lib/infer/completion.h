/* Held-out likelihood by document completion. Unlike the variational objective, it is a true
 * probability, and so can compare models. */
#ifndef CTRF_INFER_COMPLETION_H
#define CTRF_INFER_COMPLETION_H

#include "infer/posterior.h"

/* Sums over documents. */
typedef struct {
    double words;
    double log_likelihood;
    double log_frequency; /* the same under word frequencies alone, before they are normalised */
} ctrf_completion;

/* Infers the feature weights from every second sentence, and adds to `sums` the probability of the
 * other sentences' words given those weights. A lone sentence is cut in the middle. */
ctrf_status_t ctrf_complete(ctrf_posterior *posterior, const ctrf_topics *topics,
                            const float *frequencies, size_t evaluations, const ctrf_record *record,
                            ctrf_completion *sums, ctrf_error_t *error);

#endif

/* What the responses say of each term before any weight is fitted. A term's polarity is the
 * shrunken mean response of its documents. Its weight's prior has a deviation that grows with its
 * inverse document frequency and its polarity, and a mean that follows its polarity. */
#ifndef CTRF_FIT_READOUT_TERM_PRIORS_H
#define CTRF_FIT_READOUT_TERM_PRIORS_H

#include "fit/readout/design.h"

/* A polarity is shrunk as if this much of the term had been seen in average documents. */
#define CTRF_POLARITY_SHRINKAGE 4.0F

/* Fills each fold's statistics from the word cells. */
ctrf_status_t ctrf_collect_term_statistics(ctrf_design *design, ctrf_error_t *error);

/* Turns a fold's statistics into the variances of terms and families, and their prior means up to a
 * factor. */
ctrf_status_t ctrf_set_term_priors(const ctrf_design *design, ctrf_fold *fold, ctrf_error_t *error);

/* A term's inverse document frequency in all the documents; at most that of a term in two. */
float ctrf_term_idf(const ctrf_design *design, size_t term);

/* The prior variance of a word that too few documents have, for a fit that knows it otherwise. */
float ctrf_unseen_variance(const ctrf_design *design);

/* How a document counts in the statistics. */
typedef struct {
    float weight;       /* 0 without a response */
    float mean, square; /* of its targets, with 0 for a missing one in the mean */
} ctrf_target_moments;
ctrf_target_moments ctrf_target_moments_of(const ctrf_targets *targets, size_t document);

/* For the polarity block: a term's polarity in a fold, without one document, which has `amount` of
 * it. A training document's praise and blame must not have seen its own rating. A polarity that the
 * readout has already stays. */
float ctrf_term_polarity(const ctrf_design *design, const ctrf_fold *fold, size_t term,
                         ctrf_target_moments without, float amount);

/* Gives a readout with a polarity block its terms' polarities. */
void ctrf_keep_polarities(const ctrf_design *design, ctrf_readout *readout);

#endif

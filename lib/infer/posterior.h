/* One document's variational posterior: the routine behind both fitting and prediction. */
#ifndef CTRF_INFER_POSTERIOR_H
#define CTRF_INFER_POSTERIOR_H

#include "base/pool.h"
#include "infer/forest.h"
#include "math/lbfgs.h"
#include "model/topics.h"

/* Reusable. All zeros is empty. */
typedef struct {
    ctrf_pool *pool; /* if not NULL, a long document can be cancelled through it */
    size_t worker;
    const ctrf_topics *topics;
    ctrf_forest forest;
    /* For each of the record's features: its number among the objective's, or CTRF_NONE if fixed.
     */
    ctrf_ids variable_of;
    CTRF_VECTOR(ctrf_prior) priors;
    CTRF_VECTOR(ctrf_entry) entries;
    ctrf_ids set_ends;
    ctrf_floats bases;
    ctrf_floats rows;
    ctrf_objective objective;
    ctrf_doubles x; /* the objective's variables */
    ctrf_lbfgs lbfgs;
    double value;  /* L */
    float *shares; /* a row: the mean of the sites' posteriors, or the prior's if there are none */
} ctrf_posterior;

void ctrf_posterior_free(ctrf_posterior *posterior);

/* The documents in one task: enough to dwarf the cost of handing it out, and few enough to share
 * the work evenly and to notice a cancellation. */
static inline size_t ctrf_documents_per_task(size_t mean_tokens, size_t topics) {
    /* Tokens times topics: about half a millisecond. Reading a token costs as much as LEAST_TOPICS
     * topics, and setting a document up as much as SETUP_TOKENS tokens. */
    enum { TASK_CELLS = 150000, LEAST_TOPICS = 20, SETUP_TOKENS = 40, MOST_DOCUMENTS = 32 };
    size_t count = TASK_CELLS / (CTRF_MAX(topics, LEAST_TOPICS) * (mean_tokens + SETUP_TOKENS));
    return CTRF_CLAMP(count, 1, MOST_DOCUMENTS);
}

/* Takes up a document, which must stay in place, and puts `x` at the prior. */
ctrf_status_t ctrf_posterior_begin(ctrf_posterior *posterior, const ctrf_topics *topics,
                                   const ctrf_record *record, ctrf_error_t *error);

/* Improves `x`, with about this many evaluations at most. `tilt` is a row, or NULL. */
ctrf_status_t ctrf_posterior_solve(ctrf_posterior *posterior, size_t evaluations, const float *tilt,
                                   ctrf_error_t *error);

/* A row: the mean weights of one of the record's features. Their variances are `features` rows on.
 * NULL if the feature is fixed. */
static inline const float *ctrf_posterior_weights(const ctrf_posterior *posterior, size_t feature) {
    uint32_t variable = posterior->variable_of.at[feature];
    return variable == CTRF_NONE
               ? NULL
               : posterior->objective.weights + variable * posterior->objective.stride;
}

/* A row: the topic posterior of one site. */
static inline const float *ctrf_posterior_of(const ctrf_posterior *posterior, size_t site) {
    return posterior->objective.marginals +
           posterior->forest.node_of.at[site] * posterior->objective.stride;
}

#endif

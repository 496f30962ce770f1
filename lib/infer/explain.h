/* Splits a document's scores among its topics and its tokens. */
#ifndef CTRF_INFER_EXPLAIN_H
#define CTRF_INFER_EXPLAIN_H

#include "infer/posterior.h"
#include "model/model.h"

/* Reusable. All zeros is empty. */
typedef struct {
    ctrf_reading reading;
    /* For each token, the site whose topics it takes: the nearest in its sentence. The number after
     * the last site stands for the whole document. */
    ctrf_ids owners;
    /* The channels are each output's word weights, or else praise and blame. Each has a row of
     * rates: what one unit of emphasis of each term found adds to it. */
    size_t channels, feature_rows;
    ctrf_floats rates;
    ctrf_floats owned; /* the same, summed over each site's tokens */
    /* Rows by topic: one for each of the record's features, then one for each channel. */
    ctrf_floats counts;
} ctrf_explainer;

void ctrf_explainer_free(ctrf_explainer *explainer);

/* The steps of ctrf_explain, between which a fit puts its own rates. The first finds the terms and
 * makes room for the rates; the second fills `counts`. */
ctrf_status_t ctrf_explainer_read(ctrf_explainer *explainer, const ctrf_model_t *model,
                                  const ctrf_record *record, size_t channels, ctrf_error_t *error);
ctrf_status_t ctrf_explainer_count(ctrf_explainer *explainer, const ctrf_record *record,
                                   const ctrf_posterior *posterior, ctrf_error_t *error);

/* One over a document's norm, from the sum of its terms' squared scaled amounts. */
static inline float ctrf_term_norm(float squares) {
    return 1 / __builtin_sqrtf(squares + 1e-3F);
}

/* From each found term's polarity, in the first row of the rates, to the rates of praise, which is
 * positive, and of blame, which is negative. */
void ctrf_explainer_split_polarities(ctrf_explainer *explainer);

/* Writes outputs by K contributions. */
ctrf_status_t ctrf_explain(ctrf_explainer *explainer, const ctrf_model_t *model,
                           const ctrf_record *record, const ctrf_posterior *posterior,
                           double *contributions, ctrf_error_t *error);

/* From one output's contributions: writes its K effects, and returns its score. */
double ctrf_sum_contributions(const ctrf_model_t *model, size_t output, const double *contributions,
                              double *effects);

/* Fills `owners`, which ctrf_explain does only if it needs them. */
ctrf_status_t ctrf_explainer_find_owners(ctrf_explainer *explainer, const ctrf_record *record,
                                         size_t topic_words, ctrf_error_t *error);

/* A row: the topic posterior of a site, or of the whole document. */
static inline const float *ctrf_owner_topics(const ctrf_posterior *posterior, size_t owner) {
    return owner < posterior->forest.node_of.size ? ctrf_posterior_of(posterior, owner)
                                                  : posterior->shares;
}

/* After ctrf_explain and with owners: writes tokens by outputs contributions. */
void ctrf_explain_tokens(const ctrf_explainer *explainer, const ctrf_model_t *model,
                         const ctrf_record *record, const ctrf_posterior *posterior,
                         float *contributions);

#endif

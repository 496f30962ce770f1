/* Puts a document's posterior before the readout. */
#ifndef CTRF_INFER_EXPLAIN_H
#define CTRF_INFER_EXPLAIN_H

#include "infer/posterior.h"
#include "model/model.h"
#include "readout/blocks.h"

/* The record and the posterior must stay as they are while the explainer is in use. */
static inline void ctrf_explainer_begin(ctrf_explainer *explainer, const ctrf_record *record,
                                        const ctrf_posterior *posterior) {
    const ctrf_topics *topics = posterior->topics;
    explainer->record = record;
    explainer->view = (ctrf_topic_view){.kernel = topics->kernel,
                                        .stride = topics->stride,
                                        .topic_words = topics->words,
                                        .shares = posterior->shares,
                                        .set_counts = posterior->objective.counts,
                                        .marginals = posterior->objective.marginals,
                                        .node_of = posterior->forest.node_of.at};
}

/* Writes outputs by K contributions. ctrf_blocks_explain can then split them among the tokens. */
static inline ctrf_status_t ctrf_explain(ctrf_explainer *explainer, const ctrf_readout *readout,
                                         const ctrf_record *record, const ctrf_posterior *posterior,
                                         double *contributions, ctrf_error_t *error) {
    ctrf_explainer_begin(explainer, record, posterior);
    return ctrf_blocks_score(readout, explainer, contributions, error);
}

/* A row: the topic posterior of a site, or of the whole document. */
static inline const float *ctrf_owner_topics(const ctrf_posterior *posterior, size_t owner) {
    return owner < posterior->forest.node_of.size ? ctrf_posterior_of(posterior, owner)
                                                  : posterior->shares;
}

#endif

/* The results of a batch, and the scratch that made them. */
#ifndef CTRF_INFER_RESULT_H
#define CTRF_INFER_RESULT_H

#include "infer/explain.h"
#include "infer/mentions.h"

/* One thread's scratch, on cache lines of its own. Results of varying size stay here too. */
typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_encoder encoder;
    ctrf_bytes block;
    ctrf_posterior posterior;
    ctrf_explainer explainer;
    ctrf_span_finder finder;
    ctrf_sentiment_reader reader;
    ctrf_floats sums;
    ctrf_floats explained; /* the document's tokens by outputs contributions */

    /* All above is scratch, which was freed for its size if this is set. */
    bool outsize;
    ctrf_bytes messages, unseen_names;
    ctrf_ids token_spans, token_topics, sentence_spans, sentence_topics, sentence_lengths;
    ctrf_floats token_contributions, token_posteriors;
    ctrf_floats sentence_contributions, sentence_purities, sentence_sentiments;
    CTRF_VECTOR(int32_t) sentence_polarities;
    CTRF_VECTOR(uint64_t) sentence_keys; /* the same for sentences of the same words */
    ctrf_mentions mentions;
} ctrf_desk;

/* Where a document's results of varying size are. */
typedef struct {
    size_t desk, message, unseen_name, token, sentence, mention;
    uint32_t tokens, sentences, mentions;
} ctrf_whereabouts;

/* What a result holds beyond each document's topics and predictions. */
typedef struct {
    size_t detail;
    bool mentions;
    double interval;
} ctrf_request;

struct ctrf_result {
    size_t size, topics, outputs, features, detail;
    bool mentions;
    int32_t task;
    CTRF_VECTOR(ctrf_status_t) statuses;
    ctrf_ids known_words, unseen_counts, classes;
    ctrf_floats shares, feature_weights;
    ctrf_doubles objectives, predictions, intervals, scores, contributions, effects;
    CTRF_VECTOR(ctrf_whereabouts) whereabouts;
    CTRF_VECTOR(ctrf_desk) desks;
};

/* Sizes the arrays for `size` documents and empties a desk for each worker; the result stays empty.
 */
ctrf_status_t ctrf_result_prepare(ctrf_result_t *result, const ctrf_model_t *model, size_t size,
                                  ctrf_request request, ctrf_pool *pool, ctrf_error_t *error);

/* Frees the scratch that a very long document has left. Its results go with the next batch. */
void ctrf_result_trim(ctrf_result_t *result);

/* ctrf_infer, on threads that are already running. */
ctrf_status_t ctrf_infer_on(ctrf_pool *pool, const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                            ctrf_request request, ctrf_result_t *result, ctrf_error_t *error);

/* Adds the tokens and sentences of the document whose tokens the desk has just explained. */
ctrf_status_t ctrf_result_add_detail(ctrf_result_t *result, size_t document, ctrf_desk *desk,
                                     const ctrf_model_t *model, const ctrf_record *record,
                                     ctrf_error_t *error);

#endif

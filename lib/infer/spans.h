/* Finds the stretches of a document that are about one topic. */
#ifndef CTRF_INFER_SPANS_H
#define CTRF_INFER_SPANS_H

#include "infer/clauses.h"
#include "infer/sentiment.h"

/* Tokens `first` up to `end`, all in one sentence. Spans of different topics may overlap. */
typedef struct {
    uint32_t first, end, topic;
    float confidence; /* from 0 to 1 */
} ctrf_span;

/* Reusable. All zeros is empty. */
typedef struct {
    CTRF_VECTOR(ctrf_span) spans; /* in the order of the text */
    ctrf_clauses clauses;
} ctrf_span_finder;

void ctrf_span_finder_free(ctrf_span_finder *finder);

/* Replaces `spans` by those of a document whose posterior has been solved, and whose sentiment has
 * been read. */
ctrf_status_t ctrf_find_spans(ctrf_span_finder *finder, const ctrf_model_t *model,
                              const ctrf_tokens *tokens, const ctrf_record *record,
                              const ctrf_posterior *posterior, const ctrf_sentiment_reader *reader,
                              ctrf_error_t *error);

#endif

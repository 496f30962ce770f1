/* A result's mentions: spans, each with its topic, sentiment and part of the score. */
#ifndef CTRF_INFER_MENTIONS_H
#define CTRF_INFER_MENTIONS_H

#include "infer/phrase.h"

/* The mentions of one thread's documents, end to end. All zeros is empty. */
typedef struct {
    ctrf_ids spans, topics; /* the size of `topics` is the number of mentions */
    ctrf_floats sentiments, contributions, confidences;
    CTRF_VECTOR(int32_t) polarities;
    ctrf_phrase_list phrases;
} ctrf_mentions;

void ctrf_mentions_free(ctrf_mentions *mentions);

/* Appends one document's. `contributions` are its tokens by outputs. */
ctrf_status_t ctrf_mentions_add(ctrf_mentions *mentions, const ctrf_span_finder *finder,
                                const ctrf_sentiment_reader *reader, const ctrf_tokens *tokens,
                                const float *contributions, size_t outputs, ctrf_error_t *error);

#endif

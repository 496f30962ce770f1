/* How much a stretch of a document praises or blames: the sum of its terms' valences over the root
 * of its length, bent into -1 to 1. It does not depend on the rest of the document. */
#ifndef CTRF_INFER_SENTIMENT_H
#define CTRF_INFER_SENTIMENT_H

#include "model/model.h"

typedef struct {
    float sentiment;  /* from -1 to 1 */
    int32_t polarity; /* a CTRF_POLARITY_ value */
} ctrf_opinion;

/* Reusable. All zeros is empty. */
typedef struct {
    ctrf_floats values; /* for each token: its valence, after denial */
    const uint32_t *tokens;
} ctrf_sentiment_reader;

void ctrf_sentiment_reader_free(ctrf_sentiment_reader *reader);

/* Takes up a document that has just been scored, with the reading that scoring used. */
ctrf_status_t ctrf_read_sentiment(ctrf_sentiment_reader *reader, const ctrf_model_t *model,
                                  const ctrf_record *record, ctrf_reading *reading,
                                  ctrf_error_t *error);

/* Of that document's tokens `first` up to `end`. */
ctrf_opinion ctrf_opinion_of(const ctrf_sentiment_reader *reader, size_t first, size_t end);

#endif

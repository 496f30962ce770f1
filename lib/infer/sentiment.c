#include "infer/sentiment.h"

#include <math.h>

/* Sentiment this close to 0 is neutral. */
static const float NEUTRAL_BAND = 0.2F;
/* The score that has a sentiment of 1/2: about the deviation of documents' scores. */
static const float HALF_SCORE = 1.5F;
/* Neutral text reads like a rating this far up the range: 3.5 of 1 to 5 stars. */
static const double NEUTRAL_PLACE = 0.625;

void ctrf_sentiment_reader_free(ctrf_sentiment_reader *reader) {
    free(reader->values.at);
}

ctrf_status_t ctrf_read_sentiment(ctrf_sentiment_reader *reader, const ctrf_model_t *model,
                                  const ctrf_record *record, const float *contributions,
                                  ctrf_error_t *error) {
    const ctrf_readout *readout = &model->readout;
    size_t count = record->count.tokens;
    CTRF_TRY(CTRF_ZEROED(reader->values, count, error));
    reader->offset = 0;
    if (readout->task != CTRF_TASK_REGRESSION || !ctrf_record_tells(record))
        return CTRF_OK;
    const ctrf_output *output = &readout->outputs.at[0];
    if (!(output->deviation > 0))
        return CTRF_OK;
    double ends[2];
    ctrf_readout_range(readout, 0, ends);
    double neutral = ends[0] + NEUTRAL_PLACE * (ends[1] - ends[0]);
    reader->offset = (float)(HALF_SCORE * (output->mean - neutral) / output->deviation);
    /* A token's part of a score falls with the square root of its document's length. */
    float scale =
        sqrtf((float)count) * (readout->bounded ? 1 : HALF_SCORE / (float)output->deviation);
    for (size_t i = 0; i < count; i++)
        if (record->tokens[i] & CTRF_IS_WORD)
            reader->values.at[i] = scale * contributions[i * readout->outputs.size];
    return CTRF_OK;
}

ctrf_opinion ctrf_opinion_of(const ctrf_sentiment_reader *reader, size_t first, size_t end) {
    float sum = 0;
    for (size_t i = first; i < end; i++)
        sum += reader->values.at[i];
    float score = sum == 0 ? 0 : sum / sqrtf((float)(end - first)) + reader->offset;
    float sentiment = score / (fabsf(score) + HALF_SCORE);
    return (ctrf_opinion){sentiment, (sentiment > NEUTRAL_BAND) - (sentiment < -NEUTRAL_BAND)};
}

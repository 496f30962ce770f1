#include "infer/sentiment.h"

#include <math.h>

/* A stretch counts as this many words longer, so that one faint word is not a strong opinion. */
static const float EXTRA_WORDS = 2;
/* Few sentences have a scaled sum beyond this, which is a sentiment of 0.7. */
static const float STRONG_SUM = 2.5F;
/* Sentiment this close to 0 is neutral. About a third of the sentences of reviews are. */
static const float NEUTRAL_BAND = 0.17F;

void ctrf_sentiment_reader_free(ctrf_sentiment_reader *reader) {
    free(reader->values.at);
}

ctrf_status_t ctrf_read_sentiment(ctrf_sentiment_reader *reader, const ctrf_model_t *model,
                                  const ctrf_record *record, ctrf_reading *reading,
                                  ctrf_error_t *error) {
    const ctrf_readout *readout = &model->readout;
    size_t count = record->count.tokens;
    if (!ctrf_readout_reads_terms(readout) || !ctrf_record_tells(record))
        CTRF_TRY(ctrf_read_terms(reading, &readout->terms, record, error));
    CTRF_TRY(CTRF_RESIZE(reader->values, count, error));
    reader->tokens = record->tokens;
    const ctrf_found_term *found = reading->found.at;
    const float *valences = readout->terms.valences.at;
    float *restrict values = reader->values.at;
    for (size_t i = 0; i < count; i++) {
        values[i] = valences[found[reading->words.at[i]].term];
        /* A pair goes to its second token, unless that is a stop word or a rare one. A pair that
         * opens a sentence has no valence. */
        size_t holder = i - (i && !ctrf_is_site(record->tokens[i], model->topics.words));
        values[holder] += valences[found[reading->pairs.at[i]].term];
    }
    return CTRF_OK;
}

ctrf_opinion ctrf_opinion_of(const ctrf_sentiment_reader *reader, size_t first, size_t end) {
    float sum = 0;
    uint32_t words = 0;
    for (size_t i = first; i < end; i++) {
        sum += reader->values.at[i];
        words += !!(reader->tokens[i] & CTRF_IS_WORD);
    }
    float sentiment =
        sum / sqrtf(sum * sum + STRONG_SUM * STRONG_SUM * ((float)words + EXTRA_WORDS));
    return (ctrf_opinion){sentiment, (sentiment > NEUTRAL_BAND) - (sentiment < -NEUTRAL_BAND)};
}

#include "infer/mentions.h"

void ctrf_mentions_free(ctrf_mentions *mentions) {
    CTRF_FREE_ALL(mentions->spans.at, mentions->topics.at, mentions->sentiments.at,
                  mentions->contributions.at, mentions->confidences.at, mentions->polarities.at,
                  mentions->phrases.at);
}

static ctrf_status_t resize(ctrf_mentions *mentions, size_t count, size_t outputs,
                            ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(mentions->spans, 2 * count, error));
    CTRF_TRY(CTRF_RESIZE(mentions->sentiments, count, error));
    CTRF_TRY(CTRF_RESIZE(mentions->contributions, count * outputs, error));
    CTRF_TRY(CTRF_RESIZE(mentions->confidences, count, error));
    CTRF_TRY(CTRF_RESIZE(mentions->polarities, count, error));
    return CTRF_RESIZE(mentions->topics, count, error);
}

ctrf_status_t ctrf_mentions_add(ctrf_mentions *mentions, const ctrf_span_finder *finder,
                                const ctrf_sentiment_reader *reader, const ctrf_tokens *tokens,
                                const float *contributions, size_t outputs, ctrf_error_t *error) {
    size_t first = mentions->topics.size;
    CTRF_TRY(resize(mentions, first + finder->spans.size, outputs, error));
    for (size_t m = first; m < mentions->topics.size; m++) {
        ctrf_span span = finder->spans.at[m - first];
        ctrf_opinion opinion = ctrf_opinion_of(reader, span.first, span.end);
        mentions->spans.at[2 * m] = tokens->list.at[span.first].start;
        mentions->spans.at[2 * m + 1] = tokens->list.at[span.end - 1].end;
        mentions->topics.at[m] = span.topic;
        mentions->confidences.at[m] = span.confidence;
        mentions->sentiments.at[m] = opinion.sentiment;
        mentions->polarities.at[m] = opinion.polarity;
        for (size_t output = 0; output < outputs; output++) {
            float sum = 0;
            for (size_t i = span.first; i < span.end; i++)
                sum += contributions[i * outputs + output];
            mentions->contributions.at[m * outputs + output] = sum;
        }
    }
    return CTRF_OK;
}

/* A result's tokens and sentences. */
#include "base/random.h"
#include "infer/result.h"

static uint32_t most_probable(const float *values, size_t count) {
    uint32_t best = 0;
    float top = values[0];
    for (uint32_t k = 1; k < count; k++) {
        best = values[k] > top ? k : best;
        top = CTRF_MAX(top, values[k]);
    }
    return best;
}

static ctrf_status_t make_room(const ctrf_result_t *result, ctrf_desk *desk, size_t tokens,
                               size_t sentences, ctrf_error_t *error) {
    size_t posteriors = result->detail == CTRF_DETAIL_FULL ? tokens * result->topics : 0;
    CTRF_TRY(CTRF_RESIZE(desk->token_spans, 2 * tokens, error));
    CTRF_TRY(CTRF_RESIZE(desk->token_topics, tokens, error));
    CTRF_TRY(CTRF_RESIZE(desk->token_contributions, tokens * result->outputs, error));
    CTRF_TRY(CTRF_RESIZE(desk->token_posteriors, posteriors, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_spans, 2 * sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_topics, sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_keys, sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_lengths, sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_purities, sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_sentiments, sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sentence_polarities, sentences, error));
    return CTRF_RESIZE(desk->sentence_contributions, sentences * result->outputs, error);
}

/* Fills in tokens `first` up to `end` of the document, which are the desk's sentence `sentence`. */
static void add_sentence(const ctrf_result_t *result, const ctrf_whereabouts *where,
                         ctrf_desk *desk, size_t sentence, size_t first, size_t end) {
    const ctrf_posterior *posterior = &desk->posterior;
    const ctrf_token *list = desk->encoder.annotation.tokens.list.at;
    const char *words = desk->encoder.annotation.tokens.words.at;
    const uint32_t *owners = desk->explainer.owners.at;
    size_t topics = result->topics, outputs = result->outputs, voters = 0;
    float *contributions = desk->sentence_contributions.at + sentence * outputs;
    memset(contributions, 0, outputs * sizeof *contributions);
    memset(desk->sums.at, 0, desk->sums.size * sizeof(float));
    uint32_t topic = 0;
    uint64_t key = 0;
    for (size_t i = first; i < end; i++) {
        size_t token = where->token + i;
        const float *phi = ctrf_owner_topics(posterior, owners[i]);
        if (i == first || owners[i] != owners[i - 1]) {
            topic = most_probable(phi, topics);
            posterior->topics->kernel->add_scaled(desk->sums.at, 1, phi, desk->sums.size);
            voters++;
        }
        if (list[i].flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER))
            key = ctrf_mix(key + list[i].length +
                           ctrf_strings_head(words + list[i].word, list[i].length));
        desk->token_spans.at[2 * token] = list[i].start;
        desk->token_spans.at[2 * token + 1] = list[i].end;
        desk->token_topics.at[token] = topic;
        if (result->detail == CTRF_DETAIL_FULL)
            memcpy(desk->token_posteriors.at + token * topics, phi, topics * sizeof *phi);
        for (size_t output = 0; output < outputs; output++)
            contributions[output] += desk->token_contributions.at[token * outputs + output];
    }
    topic = most_probable(desk->sums.at, topics);
    desk->sentence_spans.at[2 * sentence] = list[first].start;
    desk->sentence_spans.at[2 * sentence + 1] = list[end - 1].end;
    desk->sentence_topics.at[sentence] = topic;
    desk->sentence_keys.at[sentence] = key;
    desk->sentence_lengths.at[sentence] = (uint32_t)(end - first);
    desk->sentence_purities.at[sentence] = desk->sums.at[topic] / (float)(voters + 1);
    ctrf_opinion opinion = ctrf_opinion_of(&desk->reader, first, end);
    desk->sentence_sentiments.at[sentence] = opinion.sentiment;
    desk->sentence_polarities.at[sentence] = opinion.polarity;
}

/* A feature that is fixed, or that the document lacks, keeps its prior mean. */
static void add_feature_weights(float *weights, const ctrf_posterior *posterior,
                                const ctrf_record *record) {
    const ctrf_topics *topics = posterior->topics;
    memcpy(weights, topics->means.at, topics->means.size * sizeof *weights);
    for (size_t m = 0; m < record->count.features; m++)
        if (ctrf_posterior_weights(posterior, m))
            memcpy(weights + record->features[m] * topics->count,
                   ctrf_posterior_weights(posterior, m), topics->count * sizeof *weights);
}

ctrf_status_t ctrf_result_add_detail(ctrf_result_t *result, size_t document, ctrf_desk *desk,
                                     const ctrf_model_t *model, const ctrf_record *record,
                                     ctrf_error_t *error) {
    ctrf_whereabouts *where = &result->whereabouts.at[document];
    size_t count = record->count.tokens;
    CTRF_TRY(
        ctrf_check_cells(count, result->detail == CTRF_DETAIL_FULL ? result->topics : 1, error));
    where->token = desk->token_topics.size;
    where->sentence = desk->sentence_topics.size;
    where->tokens = record->count.tokens;
    where->sentences = record->count.sentences;
    CTRF_TRY(
        make_room(result, desk, where->token + count, where->sentence + where->sentences, error));
    CTRF_TRY(CTRF_RESIZE(desk->sums, model->topics.stride, error));
    memcpy(desk->token_contributions.at + where->token * result->outputs, desk->explained.at,
           desk->explained.size * sizeof(float));
    size_t sentence = where->sentence;
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end == count || record->tokens[end] & CTRF_OPENS_SENTENCE) {
            add_sentence(result, where, desk, sentence++, first, end);
            first = end;
        }
    }
    if (result->detail == CTRF_DETAIL_FULL)
        add_feature_weights(result->feature_weights.at + document * model->topics.means.size,
                            &desk->posterior, record);
    return CTRF_OK;
}

/* A result's tokens and sentences. */
#include "base/best.h"
#include "infer/result.h"
#include "platform/float_mode.h"

#include <math.h>

/* Sentences of about this many tokens make the best examples. */
static const double EXAMPLE_LENGTH = 12;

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
    const uint32_t *owners = desk->explainer.owners.at;
    size_t topics = result->topics, outputs = result->outputs, voters = 0;
    float *contributions = desk->sentence_contributions.at + sentence * outputs;
    memset(contributions, 0, outputs * sizeof *contributions);
    memset(desk->sums.at, 0, desk->sums.size * sizeof(float));
    uint32_t topic = 0;
    for (size_t i = first; i < end; i++) {
        size_t token = where->token + i;
        const float *phi = ctrf_owner_topics(posterior, owners[i]);
        if (i == first || owners[i] != owners[i - 1]) {
            topic = most_probable(phi, topics);
            posterior->topics->kernel->add_scaled(desk->sums.at, 1, phi, desk->sums.size);
            voters++;
        }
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

/* A good example is firmly in its topic, and neither a fragment nor a paragraph. */
static double sentence_score(const ctrf_result_t *result, const ctrf_whereabouts *where,
                             size_t sentence, int32_t ranking, size_t output) {
    const ctrf_desk *desk = &result->desks.at[where->desk];
    double length = desk->sentence_lengths.at[sentence] / EXAMPLE_LENGTH;
    double purity = desk->sentence_purities.at[sentence];
    double score = purity * purity * length / (1 + length * length);
    if (ranking == CTRF_RANK_PROBABLE)
        return score;
    /* A sentence's share of a score falls with the square root of its document's length. */
    return (ranking == CTRF_RANK_PRAISING ? 1 : -1) * score * sqrt((double)where->tokens) *
           desk->sentence_contributions.at[sentence * result->outputs + output];
}

static ctrf_status_t rank_sentences(const ctrf_result_t *result, size_t topic, int32_t ranking,
                                    size_t output, ctrf_best *best, ctrf_error_t *error) {
    for (size_t document = 0; document < result->size; document++) {
        const ctrf_whereabouts *where = &result->whereabouts.at[document];
        for (size_t i = 0; result->known_words.at[document] && i < where->sentences; i++) {
            if (result->desks.at[where->desk].sentence_topics.at[where->sentence + i] != topic)
                continue;
            double score = sentence_score(result, where, where->sentence + i, ranking, output);
            if (score > 0)
                CTRF_TRY(ctrf_best_offer(best, score, (uint64_t)document << 32 | i, error));
        }
    }
    ctrf_best_sort(best);
    return CTRF_OK;
}

ctrf_status_t ctrf_result_top_sentences(const ctrf_result_t *result, size_t topic, int32_t ranking,
                                        size_t output, uint32_t *pairs, size_t capacity,
                                        size_t *found, ctrf_error_t *error) {
    CTRF_REQUIRE(result, error);
    CTRF_REQUIRE(pairs, error);
    CTRF_REQUIRE(found, error);
    CTRF_OWN_FLOAT_MODE(host);
    if (result->detail == CTRF_DETAIL_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "sentences need the option detail=tokens");
    bool signed_ranking = ranking == CTRF_RANK_PRAISING || ranking == CTRF_RANK_DAMNING;
    if (topic >= result->topics ||
        !(signed_ranking ? output < result->outputs : ranking == CTRF_RANK_PROBABLE))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "there is no topic %zu, no ranking %d of sentences or no output %zu",
                         topic, ranking, output);
    ctrf_best best = {.most = capacity};
    ctrf_status_t status = rank_sentences(result, topic, ranking, output, &best, error);
    if (status == CTRF_OK) {
        for (size_t i = 0; i < best.list.size; i++) {
            pairs[2 * i] = (uint32_t)(best.list.at[i].item >> 32);
            pairs[2 * i + 1] = (uint32_t)best.list.at[i].item;
        }
        *found = best.list.size;
    }
    free(best.list.at);
    return status;
}

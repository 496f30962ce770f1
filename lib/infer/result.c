#include "infer/result.h"

ctrf_status_t ctrf_result_create(ctrf_result_t **result, ctrf_error_t *error) {
    CTRF_REQUIRE(result, error);
    *result = NULL;
    return CTRF_NEW(*result, 1, error);
}

static void free_scratch(ctrf_desk *desk) {
    ctrf_encoder_free(&desk->encoder);
    ctrf_posterior_free(&desk->posterior);
    ctrf_explainer_free(&desk->explainer);
    ctrf_span_finder_free(&desk->finder);
    ctrf_sentiment_reader_free(&desk->reader);
    CTRF_FREE_ALL(desk->block.at, desk->sums.at, desk->explained.at);
    memset(desk, 0, offsetof(ctrf_desk, outsize));
}

static void free_desk(ctrf_desk *desk) {
    free_scratch(desk);
    ctrf_mentions_free(&desk->mentions);
    CTRF_FREE_ALL(desk->messages.at, desk->unseen_names.at, desk->token_spans.at,
                  desk->token_topics.at, desk->sentence_spans.at, desk->sentence_topics.at,
                  desk->sentence_lengths.at, desk->sentence_keys.at, desk->token_contributions.at,
                  desk->token_posteriors.at, desk->sentence_contributions.at,
                  desk->sentence_purities.at, desk->sentence_sentiments.at,
                  desk->sentence_polarities.at);
}

/* A rough count, from the two arrays that the others keep pace with. */
static size_t scratch_bytes(const ctrf_desk *desk) {
    enum { BYTES_PER_TOKEN = 160 };
    return desk->encoder.annotation.tokens.list.capacity * BYTES_PER_TOKEN +
           desk->posterior.rows.capacity * sizeof(float);
}

void ctrf_result_trim(ctrf_result_t *result) {
    /* A document that needs more takes so long that allocating again adds little. */
    enum { MOST_KEPT_BYTES = 32 << 20 };
    for (size_t i = 0; i < result->desks.size; i++) {
        ctrf_desk *desk = &result->desks.at[i];
        if (scratch_bytes(desk) > MOST_KEPT_BYTES) {
            free_scratch(desk);
            desk->outsize = true;
        }
    }
}

void ctrf_result_free(ctrf_result_t *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->desks.size; i++)
        free_desk(&result->desks.at[i]);
    CTRF_FREE_ALL(result->statuses.at, result->known_words.at, result->unseen_counts.at,
                  result->classes.at, result->shares.at, result->feature_weights.at,
                  result->objectives.at, result->predictions.at, result->intervals.at,
                  result->scores.at, result->contributions.at, result->effects.at,
                  result->whereabouts.at, result->desks.at, result);
}

ctrf_status_t ctrf_result_prepare(ctrf_result_t *result, const ctrf_model_t *model, size_t size,
                                  ctrf_request request, ctrf_pool *pool, ctrf_error_t *error) {
    size_t topics = result->topics = model->topics.count;
    size_t outputs = result->outputs = model->readout.outputs.size;
    result->features = model->topics.features;
    result->task = model->readout.task;
    result->detail = request.detail;
    result->mentions = request.mentions;
    CTRF_TRY(CTRF_RESERVE(result->statuses, size, error));
    CTRF_TRY(CTRF_RESERVE(result->known_words, size, error));
    CTRF_TRY(CTRF_RESERVE(result->unseen_counts, size, error));
    CTRF_TRY(CTRF_RESERVE(result->classes, size, error));
    CTRF_TRY(CTRF_RESERVE(result->shares, size * topics, error));
    CTRF_TRY(CTRF_RESERVE(result->objectives, size, error));
    CTRF_TRY(CTRF_RESERVE(result->predictions, size * outputs, error));
    CTRF_TRY(CTRF_RESERVE(result->intervals, size * outputs * 2, error));
    CTRF_TRY(CTRF_RESERVE(result->scores, size * outputs, error));
    CTRF_TRY(CTRF_RESERVE(result->contributions, size * outputs * topics, error));
    CTRF_TRY(CTRF_RESERVE(result->effects, size * outputs * topics, error));
    CTRF_TRY(CTRF_RESERVE(result->whereabouts, size, error));
    if (request.detail == CTRF_DETAIL_FULL)
        CTRF_TRY(CTRF_RESERVE(result->feature_weights, size * result->features * topics, error));
    for (size_t i = 0; i < result->desks.size; i++) {
        if (result->desks.at[i].outsize) {
            free_desk(&result->desks.at[i]);
            result->desks.at[i] = (ctrf_desk){0};
        }
    }
    while (result->desks.size < pool->size)
        CTRF_TRY(CTRF_PUSH(result->desks, (ctrf_desk){0}, error));
    for (size_t i = 0; i < pool->size; i++) {
        ctrf_desk *desk = &result->desks.at[i];
        desk->posterior.pool = pool;
        desk->posterior.worker = i;
        desk->messages.size = desk->unseen_names.size = desk->token_topics.size =
            desk->sentence_topics.size = 0;
        desk->mentions.topics.size = 0;
    }
    return CTRF_OK;
}

size_t ctrf_result_size(const ctrf_result_t *result) {
    return result ? result->size : 0;
}

const ctrf_status_t *ctrf_result_statuses(const ctrf_result_t *result) {
    return result ? result->statuses.at : NULL;
}

const char *ctrf_result_message(const ctrf_result_t *result, size_t document) {
    if (document >= ctrf_result_size(result))
        return NULL;
    const ctrf_whereabouts *where = &result->whereabouts.at[document];
    return result->statuses.at[document] == CTRF_OK
               ? ""
               : result->desks.at[where->desk].messages.at + where->message;
}

const uint32_t *ctrf_result_known_words(const ctrf_result_t *result) {
    return result ? result->known_words.at : NULL;
}

const uint32_t *ctrf_result_unseen_counts(const ctrf_result_t *result) {
    return result ? result->unseen_counts.at : NULL;
}

const char *ctrf_result_unseen_feature(const ctrf_result_t *result, size_t document,
                                       size_t feature) {
    if (document >= ctrf_result_size(result) || feature >= result->unseen_counts.at[document])
        return NULL;
    const ctrf_whereabouts *where = &result->whereabouts.at[document];
    const char *name = result->desks.at[where->desk].unseen_names.at + where->unseen_name;
    while (feature--)
        name += strlen(name) + 1;
    return name;
}

const float *ctrf_result_topics(const ctrf_result_t *result) {
    return result ? result->shares.at : NULL;
}

const double *ctrf_result_objectives(const ctrf_result_t *result) {
    return result ? result->objectives.at : NULL;
}

const double *ctrf_result_predictions(const ctrf_result_t *result) {
    return result ? result->predictions.at : NULL;
}

const uint32_t *ctrf_result_classes(const ctrf_result_t *result) {
    return result && result->task == CTRF_TASK_CLASSES ? result->classes.at : NULL;
}

const double *ctrf_result_intervals(const ctrf_result_t *result) {
    return result && result->task == CTRF_TASK_REGRESSION ? result->intervals.at : NULL;
}

const double *ctrf_result_scores(const ctrf_result_t *result) {
    return result ? result->scores.at : NULL;
}

const double *ctrf_result_contributions(const ctrf_result_t *result) {
    return result ? result->contributions.at : NULL;
}

const double *ctrf_result_effects(const ctrf_result_t *result) {
    return result ? result->effects.at : NULL;
}

static bool has_detail(const ctrf_result_t *result, size_t document, size_t detail) {
    return document < ctrf_result_size(result) && result->detail >= detail;
}

size_t ctrf_result_token_count(const ctrf_result_t *result, size_t document) {
    return has_detail(result, document, CTRF_DETAIL_TOKENS)
               ? result->whereabouts.at[document].tokens
               : 0;
}

size_t ctrf_result_sentence_count(const ctrf_result_t *result, size_t document) {
    return has_detail(result, document, CTRF_DETAIL_TOKENS)
               ? result->whereabouts.at[document].sentences
               : 0;
}

/* A document's part of a desk's array, which has `width` values for each of its units. */
#define PART(present, array, unit, width)                                                          \
    ((present) ? result->desks.at[result->whereabouts.at[document].desk].array.at +                \
                     result->whereabouts.at[document].unit * (width)                               \
               : NULL)
#define DETAIL(detail, array, unit, width)                                                         \
    PART(has_detail(result, document, detail), array, unit, width)
#define MENTIONS(array, width) PART(has_mentions(result, document), mentions.array, mention, width)

static bool has_mentions(const ctrf_result_t *result, size_t document) {
    return document < ctrf_result_size(result) && result->mentions;
}

size_t ctrf_result_mention_count(const ctrf_result_t *result, size_t document) {
    return has_mentions(result, document) ? result->whereabouts.at[document].mentions : 0;
}

const uint32_t *ctrf_result_mention_spans(const ctrf_result_t *result, size_t document) {
    return MENTIONS(spans, 2);
}

const uint32_t *ctrf_result_mention_topics(const ctrf_result_t *result, size_t document) {
    return MENTIONS(topics, 1);
}

const float *ctrf_result_mention_sentiments(const ctrf_result_t *result, size_t document) {
    return MENTIONS(sentiments, 1);
}

const int32_t *ctrf_result_mention_polarities(const ctrf_result_t *result, size_t document) {
    return MENTIONS(polarities, 1);
}

const float *ctrf_result_mention_contributions(const ctrf_result_t *result, size_t document) {
    return MENTIONS(contributions, result->outputs);
}

const float *ctrf_result_mention_confidences(const ctrf_result_t *result, size_t document) {
    return MENTIONS(confidences, 1);
}

const uint32_t *ctrf_result_token_spans(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, token_spans, token, 2);
}

const uint32_t *ctrf_result_token_topics(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, token_topics, token, 1);
}

const float *ctrf_result_token_contributions(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, token_contributions, token, result->outputs);
}

const uint32_t *ctrf_result_sentence_spans(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, sentence_spans, sentence, 2);
}

const uint32_t *ctrf_result_sentence_topics(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, sentence_topics, sentence, 1);
}

const float *ctrf_result_sentence_contributions(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, sentence_contributions, sentence, result->outputs);
}

const float *ctrf_result_sentence_sentiments(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, sentence_sentiments, sentence, 1);
}

const int32_t *ctrf_result_sentence_polarities(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_TOKENS, sentence_polarities, sentence, 1);
}

const float *ctrf_result_token_posteriors(const ctrf_result_t *result, size_t document) {
    return DETAIL(CTRF_DETAIL_FULL, token_posteriors, token, result->topics);
}

const float *ctrf_result_feature_weights(const ctrf_result_t *result, size_t document) {
    return has_detail(result, document, CTRF_DETAIL_FULL)
               ? result->feature_weights.at + document * result->features * result->topics
               : NULL;
}

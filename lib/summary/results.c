/* From a batch's results to a summary's reviews. */
#include "infer/result.h"
#include "platform/float_mode.h"
#include "summary/reviews.h"

#include <math.h>

typedef struct {
    CTRF_VECTOR(ctrf_review) reviews;
    CTRF_VECTOR(ctrf_summary_mention) mentions;
    ctrf_doubles losses; /* by topic: one review's contributions from complaints */
} batch;

/* Each topic's cost goes to the first of its complaints. */
static void find_costs(const ctrf_model_t *model, size_t output, double score, double prediction,
                       ctrf_summary_mention *mentions, size_t count, double *losses) {
    for (size_t i = 0; i < count; i++)
        if (mentions[i].polarity == CTRF_POLARITY_NEGATIVE)
            losses[mentions[i].topic] += mentions[i].contributions[output];
    for (size_t i = 0; i < count; i++) {
        double *loss = &losses[mentions[i].topic];
        if (mentions[i].polarity != CTRF_POLARITY_NEGATIVE || *loss == 0)
            continue;
        double without = ctrf_readout_link(&model->readout, output, score - *loss);
        mentions[i].cost =
            (float)(ctrf_readout_to_user(&model->readout, output, without) - prediction);
        *loss = 0;
    }
}

static ctrf_status_t take_mentions(batch *taken, const ctrf_result_t *result, size_t document,
                                   size_t bytes, ctrf_error_t *error) {
    const ctrf_whereabouts *where = &result->whereabouts.at[document];
    const ctrf_mentions *found = &result->desks.at[where->desk].mentions;
    CTRF_TRY(CTRF_RESERVE(taken->mentions, taken->mentions.size + where->mentions, error));
    for (size_t i = where->mention; i < where->mention + where->mentions; i++) {
        const uint32_t *span = found->spans.at + 2 * i;
        const ctrf_phrase *phrase = &found->phrases.at[i];
        if (span[1] > bytes)
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                             "document %zu: the result is of another corpus", document);
        taken->mentions.at[taken->mentions.size++] =
            (ctrf_summary_mention){.topic = found->topics.at[i],
                                   .polarity = found->polarities.at[i],
                                   .sentiment = found->sentiments.at[i],
                                   .quality = phrase->quality,
                                   .span = {phrase->quote_start, span[1]},
                                   .phrase_span = {phrase->start, phrase->end},
                                   .phrase = phrase->key,
                                   .contributions = found->contributions.at + i * result->outputs};
    }
    return CTRF_OK;
}

static ctrf_status_t check_time(double time, size_t document, ctrf_error_t *error) {
    double day = time / CTRF_SECONDS_A_DAY;
    if (day < ctrf_day_of_date(CTRF_FIRST_YEAR, 1, 1) ||
        day >= ctrf_day_of_date(CTRF_LAST_YEAR + 1, 1, 1))
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "document %zu: the time %.0f is not in the years 1 to 9999; give seconds",
                         document, time);
    return CTRF_OK;
}

static ctrf_status_t take_reviews(batch *taken, const ctrf_summary_t *summary,
                                  const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                                  const ctrf_result_t *result, const char *const *groups,
                                  const double *times, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(taken->reviews, result->size, error));
    CTRF_TRY(CTRF_RESERVE(taken->mentions, 1, error));
    CTRF_TRY(CTRF_ZEROED(taken->losses, result->topics, error));
    const char *name =
        summary->has_response ? ctrf_model_output_name(model, summary->output) : NULL;
    uint32_t response =
        name ? ctrf_strings_find(&corpus->response_names, name, strlen(name)) : CTRF_NONE;
    for (size_t i = 0; i < result->size; i++) {
        const ctrf_document *document = &corpus->documents.at[i];
        if (result->statuses.at[i] != CTRF_OK || document->bytes == 0)
            continue;
        size_t cell = i * result->outputs + summary->output;
        ctrf_review review = {
            .group = groups ? groups[i] : NULL,
            .time = times ? times[i] : NAN,
            .prediction = name ? result->predictions.at[cell] : NAN,
            .response = response == CTRF_NONE ? NAN : ctrf_corpus_response(corpus, response, i),
            .shares = result->shares.at + i * result->topics,
            .effects = result->effects.at + i * result->outputs * result->topics,
            .predicted_class = result->task == CTRF_TASK_CLASSES ? result->classes.at[i] : 0,
            .text = {.text = corpus->bytes.at + document->byte,
                     .token_ends = document->raw ? NULL : corpus->token_ends.at + document->token,
                     .tokens = document->raw ? 0 : document->tokens,
                     .end = document->bytes},
            .first_mention = taken->mentions.size,
            .mentions = result->whereabouts.at[i].mentions};
        CTRF_TRY(check_time(review.time, i, error));
        CTRF_TRY(take_mentions(taken, result, i, document->bytes, error));
        if (name)
            find_costs(model, summary->output, result->scores.at[cell], review.prediction,
                       taken->mentions.at + review.first_mention, review.mentions,
                       taken->losses.at);
        taken->reviews.at[taken->reviews.size++] = review;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_summary_add(ctrf_summary_t *summary, const ctrf_model_t *model,
                               const ctrf_corpus_t *corpus, const ctrf_result_t *result,
                               const char *const *groups, const double *times,
                               ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(result, error);
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_OWN_FLOAT_MODE(host);
    if (ctrf_model_fingerprint(model) != summary->model ||
        ctrf_model_topic_count(model) != summary->topics.size ||
        ctrf_model_output_count(model) != summary->outputs ||
        (ctrf_model_task(model) == CTRF_TASK_REGRESSION) != (summary->has_response != 0))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the summary was created with another model");
    if (result->size != corpus->documents.size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the result has %zu documents, and the corpus %zu", result->size,
                         corpus->documents.size);
    if (result->size == 0)
        return CTRF_OK;
    if (result->topics != summary->topics.size || result->outputs != summary->outputs ||
        result->task != ctrf_model_task(model))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the result is of another model");
    if (!result->mentions)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "a summary needs the option mentions=true");
    batch taken = {0};
    ctrf_status_t status =
        take_reviews(&taken, summary, model, corpus, result, groups, times, error);
    if (status == CTRF_OK)
        status = ctrf_summary_add_reviews(summary, taken.reviews.at, taken.reviews.size,
                                          taken.mentions.at, error);
    CTRF_FREE_ALL(taken.reviews.at, taken.mentions.at, taken.losses.at);
    return status;
}

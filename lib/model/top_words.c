/* Ranking a topic's words. */
#include "base/best.h"
#include "model/model.h"
#include "platform/float_mode.h"
#include "readout/blocks.h"

#include <math.h>

/* A word with a score of 0 or less is left out. */
static double word_score(const ctrf_model_t *model, size_t word, size_t topic, int32_t ranking,
                         size_t output) {
    const ctrf_topics *topics = &model->topics;
    const float *probabilities = topics->probabilities.at + word * topics->count;
    if (ranking == CTRF_RANK_PROBABLE)
        return probabilities[topic];
    /* A word earns a topic its weight also where the background accounts for it. */
    if (ranking != CTRF_RANK_DISTINCTIVE)
        probabilities = topics->emissions.at + word * topics->stride;
    double overall = CTRF_LEAST_EMISSION;
    for (size_t k = 0; k < topics->count; k++)
        overall += (double)topics->shares.at[k] * probabilities[k];
    /* Both how common the word is here, and how much more so than elsewhere. */
    double belonging = probabilities[topic] / overall * sqrt((double)probabilities[topic]);
    if (ranking == CTRF_RANK_DISTINCTIVE)
        return belonging;
    double effect = ctrf_blocks_word_effect(&model->readout, word, topic, output);
    return (ranking == CTRF_RANK_PRAISING ? 1 : -1) * effect * fabs(effect) * belonging;
}

/* A topic that others were merged into ranks its words and theirs, each topic by its share. */
static double merged_score(const ctrf_model_t *model, size_t word, size_t topic, int32_t ranking,
                           size_t output) {
    const ctrf_edits *edits = &model->edits;
    double score = word_score(model, word, topic, ranking, output);
    for (size_t other = 0; other < edits->topics.size; other++)
        if (other != topic && edits->topics.at[other].target == topic)
            score += word_score(model, word, other, ranking, output) *
                     model->topics.shares.at[other] /
                     CTRF_MAX(model->topics.shares.at[topic], CTRF_LEAST_EMISSION);
    return score;
}

ctrf_status_t ctrf_model_top_words(const ctrf_model_t *model, size_t topic, int32_t ranking,
                                   size_t output, uint32_t *words, size_t capacity, size_t *found,
                                   ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(words, error);
    CTRF_REQUIRE(found, error);
    CTRF_OWN_FLOAT_MODE(host);
    if (topic >= model->topics.count || ranking < 0 || ranking > CTRF_RANK_DAMNING)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no topic %zu or no ranking %d",
                         topic, ranking);
    if (ranking >= CTRF_RANK_PRAISING &&
        (!ctrf_readout_reads_terms(&model->readout) || output >= model->readout.outputs.size))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the model has no word weights or polarity for output %zu", output);

    ctrf_best best = {.most = capacity};
    ctrf_status_t status = CTRF_OK;
    for (size_t word = 0; word < model->topics.words && status == CTRF_OK; word++) {
        double score = merged_score(model, word, topic, ranking, output);
        if (score > 0)
            status = ctrf_best_offer(&best, score, word, error);
    }
    if (status == CTRF_OK) {
        ctrf_best_sort(&best);
        for (size_t i = 0; i < best.list.size; i++)
            words[i] = (uint32_t)best.list.at[i].item;
        *found = best.list.size;
    }
    free(best.list.at);
    return status;
}

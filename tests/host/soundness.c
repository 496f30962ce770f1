#include "host/soundness.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* An array that the result lacks is NULL. */
static bool finite_doubles(const double *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool finite_floats(const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool all_below(const uint32_t *numbers, size_t count, size_t bound) {
    for (size_t i = 0; numbers && i < count; i++)
        if (numbers[i] >= bound)
            return false;
    return true;
}

static const char *flaw_in_document(const ctrf_model_t *model, const ctrf_result_t *result,
                                    size_t d) {
    size_t topics = ctrf_model_topic_count(model), outputs = ctrf_model_output_count(model);
    size_t tokens = ctrf_result_token_count(result, d);
    size_t sentences = ctrf_result_sentence_count(result, d);
    double total = 0;
    for (size_t k = 0; k < topics; k++)
        total += ctrf_result_topics(result)[d * topics + k];
    if (!(fabs(total - 1) < 0.02))
        return "topic shares";
    if ((ctrf_result_statuses(result)[d] == CTRF_OK) != !*ctrf_result_message(result, d))
        return "messages";
    if (!all_below(ctrf_result_token_topics(result, d), tokens, topics) ||
        !all_below(ctrf_result_sentence_topics(result, d), sentences, topics))
        return "token or sentence topics";
    if (!finite_floats(ctrf_result_token_contributions(result, d), tokens * outputs) ||
        !finite_floats(ctrf_result_sentence_contributions(result, d), sentences * outputs))
        return "token or sentence contributions";
    if (!finite_floats(ctrf_result_token_posteriors(result, d), tokens * topics) ||
        !finite_floats(ctrf_result_feature_weights(result, d),
                       ctrf_model_feature_count(model) * topics))
        return "posteriors";
    return NULL;
}

const char *flaw_in_result(const ctrf_model_t *model, const ctrf_result_t *result) {
    size_t size = ctrf_result_size(result), outputs = ctrf_model_output_count(model);
    size_t cells = size * outputs * ctrf_model_topic_count(model);
    if (!finite_doubles(ctrf_result_objectives(result), size))
        return "objectives";
    if (!finite_doubles(ctrf_result_predictions(result), size * outputs) ||
        !finite_doubles(ctrf_result_scores(result), size * outputs) ||
        !finite_doubles(ctrf_result_intervals(result), 2 * size * outputs) ||
        !all_below(ctrf_result_classes(result), size, outputs))
        return "predictions";
    if (!finite_doubles(ctrf_result_contributions(result), cells) ||
        !finite_doubles(ctrf_result_effects(result), cells))
        return "contributions";
    const char *flaw = NULL;
    for (size_t d = 0; d < size && !flaw; d++)
        flaw = flaw_in_document(model, result, d);
    return flaw;
}

static bool in_order(const uint32_t *spans, size_t count, size_t length) {
    for (size_t i = 0; i < 2 * count; i++)
        if (spans[i] > length || (i && spans[i] < spans[i - 1]))
            return false;
    return true;
}

const char *flaw_in_spans(const ctrf_result_t *result, size_t document, size_t length) {
    const uint32_t *token = ctrf_result_token_spans(result, document);
    const uint32_t *sentence = ctrf_result_sentence_spans(result, document);
    size_t tokens = ctrf_result_token_count(result, document);
    size_t sentences = ctrf_result_sentence_count(result, document);
    if (!in_order(token, tokens, length))
        return "token spans";
    if (!in_order(sentence, sentences, length) || !tokens != !sentences ||
        (tokens &&
         (sentence[0] != token[0] || sentence[2 * sentences - 1] != token[2 * tokens - 1])))
        return "sentence spans";
    return NULL;
}

void reseal(void *file, size_t size) {
    uint64_t stated = size;
    memcpy((char *)file + SIZE_OFFSET, &stated, sizeof stated);
    uint64_t checksum = XXH3_64bits(file, size - sizeof checksum);
    memcpy((char *)file + size - sizeof checksum, &checksum, sizeof checksum);
}

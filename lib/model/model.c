/* What a model shows of itself. */
#include "model/model.h"

#include "platform/float_mode.h"

#include <math.h>

void ctrf_model_free(ctrf_model_t *model) {
    if (!model)
        return;
    ctrf_pipeline_free(&model->pipeline);
    ctrf_seeds_free(&model->seeds);
    ctrf_vocabulary_free(&model->vocabulary);
    ctrf_strings_free(&model->automatic_names);
    ctrf_topics_free(&model->topics);
    ctrf_readout_free(&model->readout);
    ctrf_edits_free(&model->edits);
    CTRF_FREE_ALL(model->training.sketch.entries.at, model->histograms.at);
    free(model->effects.at);
    free(model->figures.list.at);
    free(model->warning.at);
    free(model);
}

void ctrf_model_lend_to_readout(ctrf_model_t *model) {
    model->readout.vocabulary = &model->vocabulary;
    model->readout.topics = model->topics.count;
    model->readout.mean_shares = model->topics.shares.at;
}

const char *ctrf_model_option(const ctrf_model_t *model, const char *key) {
    size_t row = model && key ? ctrf_option_find(key) : CTRF_OPTION_COUNT;
    return row < CTRF_OPTION_COUNT ? model->pipeline.options->given[row] : NULL;
}

int32_t ctrf_model_option_is_builtin(const ctrf_model_t *model, const char *key) {
    const char *value = ctrf_model_option(model, key);
    if (!value)
        return 0;
    for (size_t kind = 0; kind < CTRF_LIST_KINDS; kind++)
        if (model->pipeline.builtin_lists >> kind & 1 && !strcmp(key, ctrf_list_keys[kind]))
            return 1;
    if (!strcmp(key, "polarity_lexicon"))
        return !strcmp(value, ctrf_builtin_polarity());
    return !ctrf_rules_2(model->pipeline.rules) &&
           (!strcmp(key, "text_rules") || !strcmp(key, "mask_private") ||
            (!strcmp(key, "denying_words_after") && !*value));
}

size_t ctrf_model_topic_count(const ctrf_model_t *model) {
    return model ? model->topics.count : 0;
}

const char *ctrf_model_topic_name(const ctrf_model_t *model, size_t topic) {
    if (topic >= ctrf_model_topic_count(model))
        return NULL;
    if (model->edits.topics.size && model->edits.topics.at[topic].name[0])
        return model->edits.topics.at[topic].name;
    uint32_t name = ctrf_model_seed_name(model, topic);
    return name == CTRF_NONE ? ctrf_strings_get(&model->automatic_names, topic, NULL)
                             : ctrf_strings_get(&model->seeds.names, name, NULL);
}

const float *ctrf_model_topic_shares(const ctrf_model_t *model) {
    if (!model)
        return NULL;
    return model->edits.shares.size ? model->edits.shares.at : model->topics.shares.at;
}

const float *ctrf_model_topic_stabilities(const ctrf_model_t *model) {
    return model ? model->topics.stabilities.at : NULL;
}

const float *ctrf_model_topic_effects(const ctrf_model_t *model, size_t output) {
    if (output >= ctrf_model_output_count(model))
        return NULL;
    const ctrf_floats *effects =
        model->edits.effects.size ? &model->edits.effects : &model->effects;
    return effects->at + output * model->topics.count;
}

size_t ctrf_model_word_count(const ctrf_model_t *model) {
    return model ? model->topics.words : 0;
}

const char *ctrf_model_word(const ctrf_model_t *model, size_t word, size_t *length) {
    if (word < ctrf_model_word_count(model))
        return ctrf_strings_get(&model->vocabulary.words, word, length);
    if (length)
        *length = 0;
    return NULL;
}

const float *ctrf_model_word_frequencies(const ctrf_model_t *model) {
    return model ? model->vocabulary.frequencies.at : NULL;
}

const float *ctrf_model_word_probabilities(const ctrf_model_t *model) {
    return model ? model->topics.probabilities.at : NULL;
}

size_t ctrf_model_feature_count(const ctrf_model_t *model) {
    return model ? model->topics.features : 0;
}

const char *ctrf_model_feature_name(const ctrf_model_t *model, size_t feature) {
    return feature < ctrf_model_feature_count(model)
               ? ctrf_strings_get(&model->vocabulary.feature_names, feature, NULL)
               : NULL;
}

int32_t ctrf_model_feature_kind(const ctrf_model_t *model, size_t feature) {
    return feature < ctrf_model_feature_count(model) ? model->vocabulary.features.at[feature].kind
                                                     : -1;
}

const float *ctrf_model_feature_mean(const ctrf_model_t *model, size_t feature) {
    return feature < ctrf_model_feature_count(model)
               ? model->topics.means.at + feature * model->topics.count
               : NULL;
}

const float *ctrf_model_feature_covariance(const ctrf_model_t *model, size_t feature) {
    return feature < ctrf_model_feature_count(model)
               ? model->topics.covariances.at + feature * model->topics.count * model->topics.count
               : NULL;
}

int32_t ctrf_model_task(const ctrf_model_t *model) {
    return model ? model->readout.task : CTRF_TASK_UNSUPERVISED;
}

size_t ctrf_model_output_count(const ctrf_model_t *model) {
    return model ? model->readout.outputs.size : 0;
}

const char *ctrf_model_output_name(const ctrf_model_t *model, size_t output) {
    return output < ctrf_model_output_count(model)
               ? ctrf_strings_get(&model->readout.names, output, NULL)
               : NULL;
}

double ctrf_model_intercept(const ctrf_model_t *model, size_t output) {
    return output < ctrf_model_output_count(model) ? model->readout.outputs.at[output].intercept
                                                   : NAN;
}

const float *ctrf_model_topic_weights(const ctrf_model_t *model, size_t output) {
    return output < ctrf_model_output_count(model)
               ? model->readout.counts.weights.at +
                     output * model->readout.counts.features * model->topics.count
               : NULL;
}

double ctrf_model_link(const ctrf_model_t *model, size_t output, double score) {
    CTRF_OWN_FLOAT_MODE(host);
    if (output >= ctrf_model_output_count(model) || isnan(score))
        return NAN;
    return ctrf_readout_to_user(&model->readout, output,
                                ctrf_readout_link(&model->readout, output, score));
}

size_t ctrf_model_histogram_size(const ctrf_model_t *model, size_t output) {
    return model && output < model->histograms.size ? model->histograms.at[output].size : 0;
}

const double *ctrf_model_histogram(const ctrf_model_t *model, size_t output) {
    return ctrf_model_histogram_size(model, output)
               ? (const double *)model->histograms.at[output].bins
               : NULL;
}

const ctrf_figures_t *ctrf_model_figures(const ctrf_model_t *model) {
    return model ? &model->figures : NULL;
}

int32_t ctrf_model_stop_reason(const ctrf_model_t *model) {
    return model ? model->training.stop_reason : 0;
}

const char *ctrf_model_warning(const ctrf_model_t *model) {
    return model ? model->warning.at : NULL;
}

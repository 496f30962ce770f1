/* A checksum shows that a file is as it was written, not that a fit wrote it. These checks leave
 * only models on which inference stays in bounds and finite. */
#include "model/valence.h"

#include "readout/blocks.h"

#include <math.h>

static const double LARGEST_RESPONSE = 1e18;

/* Whether each column of rows of `width` sums to 1. */
static bool are_distributions(const ctrf_floats *values, size_t width) {
    double sums[CTRF_MAX_TOPICS] = {0};
    for (size_t i = 0; i < values->size; i += width)
        for (size_t k = 0; k < width; k++)
            sums[k] += values->at[i + k];
    for (size_t k = 0; k < width; k++)
        if (!(fabs(sums[k] - 1) < 1e-2))
            return false;
    return ctrf_all_within(values, 0, 1.001F);
}

static bool sizes_agree(const ctrf_model_t *model) {
    const ctrf_topics *topics = &model->topics;
    const ctrf_readout *readout = &model->readout;
    size_t count = topics->count, features = topics->features, outputs = readout->outputs.size;
    size_t words = ctrf_strings_size(&model->vocabulary.words);
    size_t chosen = ctrf_model_settings(model)->topics;
    return count >= 1 && count <= CTRF_MAX_TOPICS && (!chosen || chosen == count) &&
           ctrf_strings_size(&model->seeds.names) <= count && topics->words >= 1 &&
           topics->words <= words && topics->words * count <= CTRF_MAX_MODEL_CELLS &&
           words < CTRF_UNKNOWN_WORD - 1 && features >= 1 && features <= CTRF_MAX_FEATURES + 2 &&
           ctrf_strings_size(&model->vocabulary.feature_names) == features &&
           topics->probabilities.size == topics->words * count &&
           topics->stabilities.size <= count &&
           ctrf_strings_size(&model->automatic_names) <= count &&
           topics->means.size == features * count &&
           topics->covariances.size == features * count * count &&
           topics->precisions.size == features * count * count &&
           topics->log_determinants.size == features && readout->task >= CTRF_TASK_UNSUPERVISED &&
           readout->task <= CTRF_TASK_CLASSES && outputs <= CTRF_MAX_OUTPUTS &&
           outputs >= (size_t)readout->task && (readout->task || !outputs) &&
           ctrf_strings_size(&readout->names) == outputs &&
           readout->bins.size ==
               (readout->task == CTRF_TASK_REGRESSION ? outputs * CTRF_INTERVAL_BINS : 0) &&
           readout->terms.documents.size ==
               (ctrf_readout_reads_terms(readout) ? ctrf_term_count(&readout->terms) : 0) &&
           (!readout->terms.valences.size ||
            readout->terms.valences.size == ctrf_term_count(&readout->terms)) &&
           model->effects.size == outputs * count;
}

static bool features_are_sound(const ctrf_vocabulary *vocabulary) {
    if (!(vocabulary->largest_value >= 1 && vocabulary->largest_value <= 100))
        return false;
    for (size_t m = 0; m < vocabulary->features.size; m++) {
        const ctrf_feature *feature = &vocabulary->features.at[m];
        const char *name = ctrf_strings_get(&vocabulary->feature_names, m, NULL);
        if (feature->kind < CTRF_FEATURE_TOKEN || feature->kind > CTRF_FEATURE_DOCUMENT ||
            !isfinite(feature->centre) || !isfinite(feature->scale) || feature->scale < 0 ||
            (feature->kind != CTRF_FEATURE_DOCUMENT && feature->centre != 0) ||
            (m == 0) != !strcmp(name, CTRF_DEFAULT_FEATURE) ||
            (m == 0 && feature->kind != CTRF_FEATURE_TOKEN) ||
            (!strcmp(name, CTRF_NEIGHBOUR_FEATURE) && feature->kind != CTRF_FEATURE_LINK))
            return false;
    }
    return true;
}

/* Symmetric with a positive diagonal, and with 1 down the diagonal of their product. */
static bool are_inverses(const float *covariance, const float *precision, size_t count) {
    for (size_t k = 0; k < count; k++) {
        double product = 0;
        for (size_t j = 0; j < count; j++) {
            size_t here = k * count + j, mirror = j * count + k;
            if (covariance[here] != covariance[mirror] || precision[here] != precision[mirror])
                return false;
            product += (double)covariance[here] * precision[here];
        }
        if (fabs(product - 1) > 0.05 || covariance[k * count + k] < 1e-6F ||
            precision[k * count + k] < 1e-3F)
            return false;
    }
    return true;
}

static bool topics_are_sound(const ctrf_topics *topics) {
    size_t cells = topics->count * topics->count;
    for (size_t k = 0; k < topics->stabilities.size; k++)
        if (topics->stabilities.at[k] < 0 || topics->stabilities.at[k] > 1)
            return false;
    if (!are_distributions(&topics->probabilities, topics->count) ||
        !are_distributions(&topics->shares, 1) || !ctrf_all_within(&topics->means, -100, 100) ||
        !ctrf_all_within(&topics->covariances, -100, 100) ||
        !ctrf_all_within(&topics->precisions, -1e6F, 1e6F))
        return false;
    for (size_t m = 0; m < topics->features; m++)
        if (!(fabs(topics->log_determinants.at[m]) < 1e6) ||
            !are_inverses(topics->covariances.at + m * cells, topics->precisions.at + m * cells,
                          topics->count))
            return false;
    return true;
}

static bool output_is_sound(const ctrf_readout *readout, const ctrf_output *output) {
    const double values[] = {output->mean,      output->deviation, output->low,  output->high,
                             output->intercept, output->slope,     output->shift};
    for (size_t i = 0; i < CTRF_LENGTH(values); i++)
        if (!(fabs(values[i]) <= LARGEST_RESPONSE))
            return false;
    for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
        if (!(fabs(output->link[i]) <= LARGEST_RESPONSE) ||
            (i && output->link[i] < output->link[i - 1]))
            return false;
    return output->low <= output->high && (!readout->log_response || output->low > 0);
}

static bool readout_is_sound(const ctrf_readout *readout) {
    for (size_t i = 0; i < readout->outputs.size; i++)
        if (!output_is_sound(readout, &readout->outputs.at[i]))
            return false;
    for (size_t i = 0; i < readout->bins.size; i++) {
        const ctrf_error_bin *bin = &readout->bins.at[i];
        for (size_t q = 0; q < CTRF_QUANTILES; q++)
            if (!(fabsf(bin->quantiles[q]) <= LARGEST_RESPONSE) || isnan(bin->least_score) ||
                (q && bin->quantiles[q] < bin->quantiles[q - 1]))
                return false;
    }
    return ctrf_emphasis_is_sound(&readout->terms.emphasis) && ctrf_blocks_are_sound(readout) &&
           ctrf_all_within(&readout->terms.valences, -CTRF_LARGEST_VALENCE, CTRF_LARGEST_VALENCE) &&
           ctrf_all_within(&readout->terms.documents, 0, 1e15F);
}

static bool training_is_sound(const ctrf_training *training) {
    const uint64_t MOST = 1ULL << 50;
    const ctrf_penalty *penalty = &training->penalty;
    return training->method >= 0 && training->method <= CTRF_METHOD_MARGIN &&
           training->stop_reason >= 0 && training->stop_reason <= CTRF_STOP_CHECKPOINT &&
           training->rounds < MOST && training->documents < MOST && training->copies < MOST &&
           ctrf_sketch_is_sound(&training->sketch) &&
           training->full_fit_documents <= training->documents && penalty->value >= 0 &&
           penalty->documents >= 0 && penalty->loss >= 0 &&
           isfinite(penalty->value + penalty->documents + penalty->loss);
}

static bool report_is_sound(const ctrf_model_t *model) {
    for (size_t i = 0; i < model->figures.list.size; i++) {
        const ctrf_figure *figure = &model->figures.list.at[i];
        if (figure->name[sizeof figure->name - 1] || !isfinite(figure->value) ||
            figure->output < -1 || figure->output >= (int32_t)model->readout.outputs.size)
            return false;
    }
    if (model->histograms.size && model->histograms.size != model->readout.outputs.size)
        return false;
    for (size_t i = 0; i < model->histograms.size; i++)
        if (!ctrf_histogram_is_sound(&model->histograms.at[i]))
            return false;
    return training_is_sound(&model->training) && model->warning.size &&
           !model->warning.at[model->warning.size - 1] &&
           ctrf_all_within(&model->effects, -3e38F, 3e38F);
}

ctrf_status_t ctrf_model_check(const ctrf_model_t *model, ctrf_error_t *error) {
    const char *part =
        !sizes_agree(model)                                          ? "sizes"
        : !ctrf_all_within(&model->vocabulary.frequencies, 1, 1e19F) ? "word frequencies"
        : !features_are_sound(&model->vocabulary)                    ? "features"
        : !topics_are_sound(&model->topics)                          ? "topics"
        : !ctrf_named_are_sound(&model->topics.named, ctrf_strings_size(&model->seeds.names),
                                model->topics.count, model->topics.words)
            ? "named topics"
        : !readout_is_sound(&model->readout) ? "readout weights"
        : !report_is_sound(model)            ? "figures"
                                             : NULL;
    return part ? CTRF_FAIL(error, CTRF_ERROR_FORMAT, "the model is damaged: its %s are impossible",
                            part)
                : CTRF_OK;
}

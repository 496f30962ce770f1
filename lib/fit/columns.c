/* From the survey to the model's features and outputs. */
#include "fit/update.h"

#include <float.h>
#include <math.h>

static int compare_names(const void *a, const void *b, void *names) {
    return strcmp(ctrf_strings_get(names, *(const uint32_t *)a, NULL),
                  ctrf_strings_get(names, *(const uint32_t *)b, NULL));
}

/* Sorted, so that the order of documents and ranks does not number them. */
static ctrf_status_t sort_names(const ctrf_strings *names, ctrf_ids *order, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(*order, ctrf_strings_size(names), error));
    for (uint32_t i = 0; i < order->size; i++)
        order->at[i] = i;
    qsort_r(order->at, order->size, sizeof *order->at, compare_names, (void *)names);
    return CTRF_OK;
}

static ctrf_status_t add_feature(ctrf_vocabulary *vocabulary, const char *name,
                                 ctrf_feature feature, ctrf_error_t *error) {
    uint32_t id;
    CTRF_TRY(ctrf_strings_add(&vocabulary->feature_names, name, strlen(name), &id, error));
    if (id < vocabulary->features.size && vocabulary->features.at[id].kind == feature.kind)
        return CTRF_OK; /* inherited */
    if (id < vocabulary->features.size)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "'%.100s' is both a %s and a %s feature", name,
                         ctrf_feature_kind_name(vocabulary->features.at[id].kind),
                         ctrf_feature_kind_name(feature.kind));
    if (id == CTRF_MAX_FEATURES + 2) /* the library's own two come on top */
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "there are more than %d features",
                         CTRF_MAX_FEATURES);
    return CTRF_PUSH(vocabulary->features, feature, error);
}

/* Flags stay as they are. A document's number is standardised; a token's or a link's is only
 * scaled, since its 0 means absence. A constant gets a scale of 0. */
static ctrf_feature standardise(int32_t kind, const ctrf_moments *moments) {
    if (moments->graded == 0)
        return (ctrf_feature){kind, 0, 1};
    bool centred = kind == CTRF_FEATURE_DOCUMENT;
    double spread =
        sqrt(moments->squares / moments->count + (centred ? 0 : moments->mean * moments->mean));
    return (ctrf_feature){kind, centred ? (float)moments->mean : 0,
                          spread > 0 ? (float)fmin(1 / spread, FLT_MAX) : 0};
}

static ctrf_status_t add_features(ctrf_fit *fit, const ctrf_ledger *ledger, const ctrf_ids *order,
                                  ctrf_error_t *error) {
    ctrf_vocabulary *vocabulary = &fit->model->vocabulary;
    if (fit->base)
        CTRF_TRY(ctrf_inherit_features(fit, error));
    CTRF_TRY(add_feature(vocabulary, CTRF_DEFAULT_FEATURE, (ctrf_feature){CTRF_FEATURE_TOKEN, 0, 1},
                         error));
    if (fit->settings->links == CTRF_LINKS_NEIGHBOURS)
        CTRF_TRY(add_feature(vocabulary, CTRF_NEIGHBOUR_FEATURE,
                             (ctrf_feature){CTRF_FEATURE_LINK, 0, 1}, error));
    for (size_t i = 0; i < order->size; i++) {
        const char *key = ctrf_strings_get(&ledger->names, order->at[i], NULL);
        ctrf_moments moments = ctrf_summary_without_outliers(&ledger->summaries.at[order->at[i]]);
        int32_t kind = key[0] - '0';
        if (moments.count > 0 &&
            (kind != CTRF_FEATURE_LINK || fit->settings->links != CTRF_LINKS_NONE))
            CTRF_TRY(add_feature(vocabulary, key + 1, standardise(kind, &moments), error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_choose_features(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error) {
    ctrf_ids order = {0};
    CTRF_TRY(sort_names(&survey->features.names, &order, error));
    ctrf_status_t status = add_features(fit, &survey->features, &order, error);
    free(order.at);
    return status;
}

static ctrf_status_t add_output(ctrf_readout *readout, const char *name, ctrf_output output,
                                ctrf_error_t *error) {
    CTRF_TRY(ctrf_strings_add(&readout->names, name, strlen(name), NULL, error));
    return CTRF_PUSH(readout->outputs, output, error);
}

/* To twelve digits, so that the exponential of the logarithm of 5 is 5. */
static double on_user_scale(const ctrf_fit *fit, double value) {
    if (!fit->settings->log_response)
        return value;
    double unit = pow(10, CTRF_CLAMP(12 - ceil(value / M_LN10), 0, 300));
    return fmax(round(exp(value) * unit) / unit, DBL_MIN);
}

static ctrf_status_t add_response(ctrf_fit *fit, const char *name, const ctrf_summary *summary,
                                  ctrf_error_t *error) {
    ctrf_moments usual = ctrf_summary_without_outliers(summary);
    if (usual.count == 0)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "no document has a response '%.100s'", name);
    double deviation = sqrt(usual.squares / usual.count);
    ctrf_output output = {.mean = usual.mean,
                          .deviation = deviation,
                          .low = on_user_scale(fit, usual.low),
                          .high = on_user_scale(fit, usual.high)};
    if (!(deviation > 1e-20))
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "response '%.100s' is always %g, so there is nothing to learn", name,
                         output.low);
    if (usual.low > summary->moments.low || usual.high < summary->moments.high)
        CTRF_TRY(
            ctrf_fit_warn(fit, error,
                          "Some values of '%.100s' lie far from all the rest, and were counted as "
                          "the nearest usual value. Mend them if they are mistakes, or else fit "
                          "with log_response.",
                          name));
    float ends[2] = {(float)((usual.low - usual.mean) / deviation),
                     (float)((usual.high - usual.mean) / deviation)};
    CTRF_TRY(CTRF_APPEND(fit->target_ends, ends, 2, error));
    fit->labelled = CTRF_MIN(fit->labelled, (size_t)usual.count);
    return add_output(&fit->model->readout, name, output, error);
}

static ctrf_status_t add_responses(ctrf_fit *fit, const ctrf_ledger *ledger, ctrf_error_t *error) {
    fit->model->readout.task = CTRF_TASK_REGRESSION;
    fit->responses = ledger->summaries.size;
    fit->labelled = fit->all_documents;
    for (size_t i = 0; i < ledger->summaries.size; i++) {
        CTRF_TRY(add_response(fit, ctrf_strings_get(&ledger->names, i, NULL),
                              &ledger->summaries.at[i], error));
        fit->witnesses = CTRF_MAX(fit->witnesses, (size_t)ledger->summaries.at[i].moments.count);
    }
    return CTRF_OK;
}

static ctrf_status_t add_classes(ctrf_fit *fit, const ctrf_ledger *ledger, ctrf_error_t *error) {
    if (ledger->summaries.size == 1)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "the label is always '%.100s', so there is nothing to learn",
                         ctrf_strings_get(&ledger->names, 0, NULL));
    fit->model->readout.task = CTRF_TASK_CLASSES;
    fit->responses = 1;
    for (size_t i = 0; i < ledger->summaries.size; i++)
        fit->labelled += (size_t)ledger->summaries.at[i].moments.count;
    fit->witnesses = fit->labelled;
    ctrf_ids order = {0};
    ctrf_status_t status = sort_names(&ledger->names, &order, error);
    for (size_t i = 0; i < order.size && status == CTRF_OK; i++) {
        ctrf_output output = {.mean = ledger->summaries.at[order.at[i]].moments.count /
                                      (double)fit->labelled};
        status = add_output(&fit->model->readout,
                            ctrf_strings_get(&ledger->names, order.at[i], NULL), output, error);
    }
    free(order.at);
    return status;
}

ctrf_status_t ctrf_check_outputs(const ctrf_survey *survey, ctrf_error_t *error) {
    size_t responses = survey->responses.summaries.size, labels = survey->labels.summaries.size;
    if (responses && labels)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "some documents have responses and some labels");
    if (responses + labels > CTRF_MAX_OUTPUTS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "there are more than %d responses or classes",
                         CTRF_MAX_OUTPUTS);
    return CTRF_OK;
}

ctrf_status_t ctrf_choose_outputs(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error) {
    CTRF_TRY(ctrf_check_outputs(survey, error));
    if (fit->base)
        CTRF_TRY(ctrf_inherit_outputs(fit, error));
    else if (survey->responses.summaries.size)
        CTRF_TRY(add_responses(fit, &survey->responses, error));
    else if (survey->labels.summaries.size)
        CTRF_TRY(add_classes(fit, &survey->labels, error));
    else if (fit->margin)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "a max-margin fit needs responses or labels");
    ctrf_readout_shape(&fit->model->readout, fit->settings, fit->model->vocabulary.features.size);
    return CTRF_OK;
}

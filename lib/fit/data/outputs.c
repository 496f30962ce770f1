#include "fit/data/outputs.h"

#include "fit/data/names.h"
#include "model/model.h"
#include "model/warning.h"

#include <float.h>
#include <math.h>

static ctrf_status_t add_output(ctrf_readout *readout, const char *name, ctrf_output output,
                                ctrf_error_t *error) {
    CTRF_TRY(ctrf_strings_add(&readout->names, name, strlen(name), NULL, error));
    return CTRF_PUSH(readout->outputs, output, error);
}

/* To twelve digits, so that the exponential of the logarithm of 5 is 5. */
static double on_user_scale(const ctrf_readout *readout, double value) {
    if (!readout->log_response)
        return value;
    double unit = pow(10, CTRF_CLAMP(12 - ceil(value / M_LN10), 0, 300));
    return fmax(round(exp(value) * unit) / unit, DBL_MIN);
}

static ctrf_status_t add_response(ctrf_readout *readout, ctrf_targets *targets, ctrf_bytes *warning,
                                  const char *name, const ctrf_distribution *distribution,
                                  ctrf_error_t *error) {
    ctrf_moments usual = ctrf_moments_without_outliers(distribution);
    if (usual.count == 0)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "no document has a response '%.100s'", name);
    double deviation = sqrt(usual.squares / usual.count);
    ctrf_output output = {.mean = usual.mean,
                          .deviation = deviation,
                          .low = on_user_scale(readout, usual.low),
                          .high = on_user_scale(readout, usual.high)};
    if (!(deviation > 1e-20))
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "response '%.100s' is always %g, so there is nothing to learn", name,
                         output.low);
    if (usual.low > distribution->moments.low || usual.high < distribution->moments.high)
        CTRF_TRY(ctrf_warn(warning, error,
                           "Some values of '%.100s' lie far from all the rest, and were counted as "
                           "the nearest usual value. Mend them if they are mistakes, or else fit "
                           "with log_response.",
                           name));
    float ends[2] = {(float)((usual.low - usual.mean) / deviation),
                     (float)((usual.high - usual.mean) / deviation)};
    CTRF_TRY(CTRF_APPEND(targets->ends, ends, 2, error));
    targets->labelled = CTRF_MIN(targets->labelled, (size_t)usual.count);
    return add_output(readout, name, output, error);
}

static ctrf_status_t add_responses(ctrf_readout *readout, ctrf_targets *targets,
                                   ctrf_bytes *warning, const ctrf_distributions *named,
                                   ctrf_error_t *error) {
    targets->width = named->list.size;
    targets->labelled = SIZE_MAX;
    for (size_t i = 0; i < named->list.size; i++) {
        CTRF_TRY(add_response(readout, targets, warning, ctrf_strings_get(&named->names, i, NULL),
                              &named->list.at[i], error));
        targets->most_labelled =
            CTRF_MAX(targets->most_labelled, (size_t)named->list.at[i].moments.count);
    }
    return CTRF_OK;
}

static ctrf_status_t add_classes(ctrf_readout *readout, ctrf_targets *targets,
                                 const ctrf_distributions *named, ctrf_error_t *error) {
    if (named->list.size == 1)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "the label is always '%.100s', so there is nothing to learn",
                         ctrf_strings_get(&named->names, 0, NULL));
    targets->width = 1;
    for (size_t i = 0; i < named->list.size; i++)
        targets->labelled += (size_t)named->list.at[i].moments.count;
    targets->most_labelled = targets->labelled;
    ctrf_ids order = {0};
    ctrf_status_t status = ctrf_sort_names(&named->names, &order, error);
    for (size_t i = 0; i < order.size && status == CTRF_OK; i++) {
        ctrf_output output = {.mean = named->list.at[order.at[i]].moments.count /
                                      (double)targets->labelled};
        status =
            add_output(readout, ctrf_strings_get(&named->names, order.at[i], NULL), output, error);
    }
    free(order.at);
    return status;
}

static void choose_blocks(ctrf_readout *readout, const ctrf_settings *settings) {
    readout->blocks = 1 << CTRF_BLOCK_COUNTS;
    if (settings->word_weights)
        readout->blocks |= 1 << CTRF_BLOCK_WORDS;
    else if (settings->learned_polarity && readout->task == CTRF_TASK_REGRESSION)
        readout->blocks |= 1 << CTRF_BLOCK_POLARITY;
}

ctrf_status_t ctrf_choose_outputs(const ctrf_scan *scan, const ctrf_settings *settings,
                                  ctrf_readout *readout, ctrf_targets *targets, ctrf_bytes *warning,
                                  ctrf_error_t *error) {
    readout->terms.emphasis = ctrf_default_emphasis;
    if (scan->responses.list.size) {
        readout->task = CTRF_TASK_REGRESSION;
        readout->log_response = settings->log_response;
        readout->bounded = settings->bounded;
        CTRF_TRY(add_responses(readout, targets, warning, &scan->responses, error));
    } else if (scan->labels.list.size) {
        readout->task = CTRF_TASK_CLASSES;
        CTRF_TRY(add_classes(readout, targets, &scan->labels, error));
    } else {
        return targets->method == CTRF_METHOD_MARGIN
                   ? CTRF_FAIL(error, CTRF_ERROR_INPUT,
                               "a max-margin fit needs responses or labels")
                   : CTRF_OK;
    }
    targets->task = readout->task;
    targets->outputs = readout->outputs.size;
    choose_blocks(readout, settings);
    return CTRF_OK;
}

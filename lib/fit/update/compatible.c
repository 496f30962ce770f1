#include "fit/update/compatible.h"

#include <math.h>
#include <stdio.h>

/* New responses may pass the ends of the model's range by less than this share of its width. So a 0
 * is refused by a model of 1 to 5. */
static const double MOST_OVERSHOOT = 0.25;

/* An update divides by both. */
static const double LEAST_PENALTY = 1e-6, LEAST_SLOPE = 1e-20;

/* The key of a setting that gives the starting model's weights another meaning, or NULL. */
static const char *changed_setting(const ctrf_warm_start *warm) {
    static const char *const HARMLESS[] = {"topics",         "seed",       "start",
                                           "max_rounds",     "tolerance",  "text_columns",
                                           "missing_values", "keep_copies"};
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const ctrf_option *option = &ctrf_option_table[row];
        bool matters = option->kept;
        for (size_t i = 0; i < CTRF_LENGTH(HARMLESS); i++)
            matters &= strcmp(option->key, HARMLESS[i]) != 0;
        if (matters && strcmp(warm->start->pipeline.options->given[row],
                              warm->pipeline->options->given[row]) != 0)
            return option->key;
    }
    return NULL;
}

static bool leaves_range(const ctrf_readout *readout, size_t output,
                         const ctrf_distribution *distribution) {
    ctrf_moments usual = ctrf_moments_without_outliers(distribution);
    double ends[2];
    ctrf_readout_range(readout, output, ends);
    double slack = MOST_OVERSHOOT * (ends[1] - ends[0]);
    return usual.count > 0 && (usual.low <= ends[0] - slack || usual.high >= ends[1] + slack);
}

int ctrf_find_obstacle(const ctrf_warm_start *warm, const ctrf_scan *scan, char *reason) {
    const ctrf_model_t *start = warm->start;
    const ctrf_readout *readout = &start->readout;
    bool classes = readout->task == CTRF_TASK_CLASSES;
    const ctrf_distributions *outputs = classes ? &scan->labels : &scan->responses;
    const char *kind = classes ? "class" : "response", *setting = changed_setting(warm);
    if (setting)
        return snprintf(reason, CTRF_REASON_BYTES, "the option '%s' has changed", setting);
    if (readout->task == CTRF_TASK_UNSUPERVISED)
        return scan->responses.list.size || scan->labels.list.size ||
                       warm->method == CTRF_METHOD_MARGIN
                   ? snprintf(reason, CTRF_REASON_BYTES, "it is unsupervised")
                   : 0;
    if (start->training.method != warm->method)
        return snprintf(reason, CTRF_REASON_BYTES, "it was fitted by the other method");
    if (!outputs->list.size)
        return snprintf(reason, CTRF_REASON_BYTES, "they have no %s", kind);
    for (size_t i = 0; i < outputs->list.size; i++) {
        const char *name = ctrf_strings_get(&outputs->names, i, NULL);
        uint32_t output = ctrf_strings_translate(&outputs->names, i, &readout->names);
        if (output == CTRF_NONE)
            return snprintf(reason, CTRF_REASON_BYTES, "the %s '%.100s' is new", kind, name);
        if (!classes && leaves_range(readout, output, &outputs->list.at[i]))
            return snprintf(reason, CTRF_REASON_BYTES, "'%.100s' is far outside its old range",
                            name);
    }
    bool learned = start->training.penalty.value > LEAST_PENALTY;
    for (size_t output = 0; output < readout->outputs.size; output++)
        learned &= readout->outputs.at[output].slope > LEAST_SLOPE;
    return learned ? 0 : snprintf(reason, CTRF_REASON_BYTES, "it has learned no weights");
}

ctrf_penalty ctrf_inherited_penalty(const ctrf_warm_start *warm, int32_t task) {
    const ctrf_model_t *start = warm->start;
    bool alike = start && start->readout.task == task && start->training.method == warm->method &&
                 start->training.penalty.value > LEAST_PENALTY && !changed_setting(warm);
    return alike ? start->training.penalty : (ctrf_penalty){0};
}

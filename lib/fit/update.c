/* Whether a warm start is an update. */
#include "fit/update.h"

#include <math.h>
#include <stdio.h>

/* A corpus smaller than this share of the starting model's documents cannot stand in for them. */
static const double LEAST_REPLACEMENT = 2.0 / 3;
/* Updates lose a little against a full fit, so given every document, one is due at this growth. */
static const double MOST_GROWTH = 1.25;
/* New responses may pass the ends of the model's range by this share of its width. */
static const double MOST_OVERSHOOT = 0.25;

enum { REASON_BYTES = 200 };

/* The documents of a finished starting model, or 0. */
static size_t earlier_documents(const ctrf_fit *fit) {
    const ctrf_model_t *start = fit->options->start;
    double documents = ctrf_figures_find(ctrf_model_figures(start), "documents", -1);
    bool usable = documents >= 1 && documents < 1e15 &&
                  fit->options->settings.warm_documents != CTRF_WARM_ALL;
    return usable ? (size_t)documents : 0;
}

const char *ctrf_changed_setting(const ctrf_fit *fit) {
    static const char *const HARMLESS[] = {"topics",     "seed",      "start",
                                           "max_rounds", "tolerance", "text_columns"};
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const ctrf_option *option = &ctrf_option_table[row];
        bool matters = option->kept;
        for (size_t i = 0; i < CTRF_LENGTH(HARMLESS); i++)
            matters &= strcmp(option->key, HARMLESS[i]) != 0;
        if (matters && strcmp(fit->options->start->pipeline.options->given[row],
                              fit->model->pipeline.options->given[row]) != 0)
            return option->key;
    }
    return NULL;
}

static bool leaves_range(const ctrf_readout *readout, size_t output, const ctrf_summary *summary) {
    ctrf_moments usual = ctrf_summary_without_outliers(summary);
    double ends[2];
    ctrf_readout_range(readout, output, ends);
    double slack = MOST_OVERSHOOT * (ends[1] - ends[0]);
    return usual.count > 0 && (usual.low < ends[0] - slack || usual.high > ends[1] + slack);
}

/* Writes why the surveyed documents cannot be added to the starting model, and returns its length.
 */
static int find_obstacle(const ctrf_fit *fit, const ctrf_survey *survey, char *reason) {
    const ctrf_model_t *start = fit->options->start;
    const ctrf_readout *readout = &start->readout;
    bool classes = readout->task == CTRF_TASK_CLASSES;
    const ctrf_ledger *outputs = classes ? &survey->labels : &survey->responses;
    const char *kind = classes ? "class" : "response", *setting = ctrf_changed_setting(fit);
    if (setting)
        return snprintf(reason, REASON_BYTES, "the option '%s' has changed", setting);
    if (readout->task == CTRF_TASK_UNSUPERVISED)
        return survey->responses.summaries.size || survey->labels.summaries.size || fit->margin
                   ? snprintf(reason, REASON_BYTES, "it is unsupervised")
                   : 0;
    if (ctrf_figures_find(&start->figures, "maxmargin", -1) != fit->margin)
        return snprintf(reason, REASON_BYTES, "it was fitted by the other method");
    if (!outputs->summaries.size)
        return snprintf(reason, REASON_BYTES, "they have no %s", kind);
    for (size_t i = 0; i < outputs->summaries.size; i++) {
        const char *name = ctrf_strings_get(&outputs->names, i, NULL);
        uint32_t output = ctrf_strings_translate(&outputs->names, i, &readout->names);
        if (output == CTRF_NONE)
            return snprintf(reason, REASON_BYTES, "the %s '%.100s' is new", kind, name);
        if (!classes && leaves_range(readout, output, &outputs->summaries.at[i]))
            return snprintf(reason, REASON_BYTES, "'%.100s' is far outside its old range", name);
    }
    bool learned = ctrf_figures_find(&start->figures, "penalty", -1) > 1e-6;
    for (size_t output = 0; output < readout->outputs.size; output++)
        learned &= readout->outputs.at[output].slope > 1e-20;
    return learned ? 0 : snprintf(reason, REASON_BYTES, "it has learned no weights");
}

size_t ctrf_update_candidates(const ctrf_fit *fit) {
    /* A rank cannot know how many of the old documents are in its own shard. */
    bool recognisable =
        fit->cluster.size == 1 && fit->options->settings.warm_documents == CTRF_WARM_AUTO;
    return recognisable ? earlier_documents(fit) : 0;
}

bool ctrf_update_follows(const ctrf_fit *fit, const ctrf_survey *survey) {
    const ctrf_model_t *start = fit->options->start;
    char reason[REASON_BYTES];
    double refitted = ctrf_figures_find(&start->figures, "full_fit_documents", -1);
    return fit->documents && fit->skipped_digest == start->training.digest &&
           (double)(fit->skipped + fit->documents) <= MOST_GROWTH * refitted &&
           !find_obstacle(fit, survey, reason);
}

ctrf_status_t ctrf_update_decide(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    size_t earlier = earlier_documents(fit);
    bool asked = fit->options->settings.warm_documents == CTRF_WARM_NEW;
    if (asked && !earlier)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "warm_documents=new needs a finished model to start from");
    if (!asked && !fit->skipped &&
        (double)fit->all_documents >= LEAST_REPLACEMENT * (double)earlier)
        return CTRF_OK;
    char reason[REASON_BYTES];
    if (!find_obstacle(fit, survey, reason)) {
        fit->base = start;
        fit->earlier = earlier;
        return CTRF_OK;
    }
    /* Topics learned without responses are a good start for a few documents that have some. */
    if (!asked && start->readout.task == CTRF_TASK_UNSUPERVISED)
        return CTRF_OK;
    return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                     "these %zu documents cannot be added to the starting model's %zu, since %s. "
                     "Give the old ones too, or set warm_documents=all to fit these alone",
                     fit->all_documents, earlier, reason);
}

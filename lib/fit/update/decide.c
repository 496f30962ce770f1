#include "fit/update/decide.h"

#include <math.h>
#include <stdio.h>

/* A corpus smaller than this share of the starting model's documents cannot stand in for them. */
static const double LEAST_REPLACEMENT = 2.0 / 3;
/* Updates lose a little against a full set, so given every document, one is due at this growth. */
static const double MOST_GROWTH = 1.25;
/* New responses may pass the ends of the model's range by this share of its width. */
static const double MOST_OVERSHOOT = 0.25;

/* An update divides by both. */
static const double LEAST_PENALTY = 1e-6, LEAST_SLOPE = 1e-20;

enum { REASON_BYTES = 200 };

/* The documents of a finished starting model, or 0. */
static size_t earlier_documents(const ctrf_warm_start *warm) {
    return !warm->start || warm->warm_documents == CTRF_WARM_ALL ? 0
                                                                 : warm->start->training.documents;
}

/* The key of a setting that gives the starting model's weights another meaning, or NULL. */
static const char *changed_setting(const ctrf_warm_start *warm) {
    static const char *const HARMLESS[] = {"topics",     "seed",      "start",
                                           "max_rounds", "tolerance", "text_columns"};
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
    return usual.count > 0 && (usual.low < ends[0] - slack || usual.high > ends[1] + slack);
}

/* Writes why the scanned documents cannot be added to the starting model, and returns its length.
 */
static int find_obstacle(const ctrf_warm_start *warm, const ctrf_scan *scan, char *reason) {
    const ctrf_model_t *start = warm->start;
    const ctrf_readout *readout = &start->readout;
    bool classes = readout->task == CTRF_TASK_CLASSES;
    const ctrf_distributions *outputs = classes ? &scan->labels : &scan->responses;
    const char *kind = classes ? "class" : "response", *setting = changed_setting(warm);
    if (setting)
        return snprintf(reason, REASON_BYTES, "the option '%s' has changed", setting);
    if (readout->task == CTRF_TASK_UNSUPERVISED)
        return scan->responses.list.size || scan->labels.list.size ||
                       warm->method == CTRF_METHOD_MARGIN
                   ? snprintf(reason, REASON_BYTES, "it is unsupervised")
                   : 0;
    if (start->training.method != warm->method)
        return snprintf(reason, REASON_BYTES, "it was fitted by the other method");
    if (!outputs->list.size)
        return snprintf(reason, REASON_BYTES, "they have no %s", kind);
    for (size_t i = 0; i < outputs->list.size; i++) {
        const char *name = ctrf_strings_get(&outputs->names, i, NULL);
        uint32_t output = ctrf_strings_translate(&outputs->names, i, &readout->names);
        if (output == CTRF_NONE)
            return snprintf(reason, REASON_BYTES, "the %s '%.100s' is new", kind, name);
        if (!classes && leaves_range(readout, output, &outputs->list.at[i]))
            return snprintf(reason, REASON_BYTES, "'%.100s' is far outside its old range", name);
    }
    bool learned = start->training.penalty.value > LEAST_PENALTY;
    for (size_t output = 0; output < readout->outputs.size; output++)
        learned &= readout->outputs.at[output].slope > LEAST_SLOPE;
    return learned ? 0 : snprintf(reason, REASON_BYTES, "it has learned no weights");
}

/* After a scan that skipped as many documents as the starting model has: whether they were its own,
 * and the rest can be added to it. */
static bool follows(const ctrf_warm_start *warm, const ctrf_source *source, const ctrf_scan *scan) {
    const ctrf_training *training = &warm->start->training;
    char reason[REASON_BYTES];
    return scan->documents && source->skipped_digest == training->digest &&
           (double)(source->skipped + scan->documents) <=
               MOST_GROWTH * (double)training->full_fit_documents &&
           !find_obstacle(warm, scan, reason);
}

ctrf_status_t ctrf_scan_for_warm_start(const ctrf_warm_start *warm, ctrf_source *source,
                                       ctrf_scan *scan, bool *update, ctrf_error_t *error) {
    size_t earlier = earlier_documents(warm);
    bool asked = warm->warm_documents == CTRF_WARM_NEW;
    if (asked && !earlier)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "warm_documents=new needs a finished model to start from");
    /* A rank cannot know how many of the old documents are in its own shard. */
    source->skipped = source->cluster->size == 1 && !asked ? earlier : 0;
    CTRF_TRY(ctrf_scan_documents(scan, source, warm->pipeline, error));
    if (source->skipped && !follows(warm, source, scan)) {
        source->skipped = 0;
        CTRF_TRY(ctrf_scan_documents(scan, source, warm->pipeline, error));
    }
    CTRF_TRY(ctrf_scan_share(scan, source, error));

    *update = false;
    if (!asked && !source->skipped &&
        (double)scan->all_documents >= LEAST_REPLACEMENT * (double)earlier)
        return CTRF_OK;
    char reason[REASON_BYTES];
    *update = !find_obstacle(warm, scan, reason);
    /* Topics learned without responses are a good start for a few documents that have some. */
    if (*update || (!asked && warm->start->readout.task == CTRF_TASK_UNSUPERVISED))
        return CTRF_OK;
    return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                     "these %zu documents cannot be added to the starting model's %zu, since %s. "
                     "Give the old ones too, or set warm_documents=all to fit these alone",
                     scan->all_documents, earlier, reason);
}

ctrf_penalty ctrf_inherited_penalty(const ctrf_warm_start *warm, int32_t task) {
    const ctrf_model_t *start = warm->start;
    bool alike = start && start->readout.task == task && start->training.method == warm->method &&
                 start->training.penalty.value > LEAST_PENALTY && !changed_setting(warm);
    return alike ? start->training.penalty : (ctrf_penalty){0};
}

/* A checkpoint is an ordinary model file, with the topics so far and no readout. */
#include "fit/fit.h"

ctrf_status_t ctrf_fit_checkpoint(ctrf_fit *fit, const ctrf_topics *topics,
                                  const ctrf_course *course, ctrf_error_t *error) {
    const ctrf_settings *settings = &fit->options->settings;
    /* While the number of topics is still being chosen, resuming would fix it too early. */
    if (!*settings->checkpoint || fit->cluster.rank || topics != &fit->model->topics ||
        ctrf_seconds() < fit->checkpoint_due)
        return CTRF_OK;
    ctrf_figure rounds = {"rounds", -1, (double)course->rounds};
    ctrf_model_t view = {
        .pipeline = fit->model->pipeline,
        .vocabulary = fit->model->vocabulary,
        .topics = *topics,
        .figures = {{&rounds, 1, 1}},
        .readout = {.feature_rows = 1, .rows = 1, .terms.emphasis = ctrf_default_emphasis},
        .training = {.stop_reason = CTRF_STOP_CHECKPOINT, .rounds = course->rounds},
        .warning = {"", 1, 1}};
    CTRF_TRY(ctrf_model_save(&view, settings->checkpoint, error));
    fit->checkpoint_due = ctrf_seconds() + settings->checkpoint_seconds;
    return CTRF_OK;
}

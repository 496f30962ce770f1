#include "fit/topics/checkpoint.h"

#include "model/model.h"

ctrf_status_t ctrf_checkpoint(ctrf_checkpoints *checkpoints, const ctrf_training_set *set,
                              const ctrf_topics *topics, size_t rounds, ctrf_error_t *error) {
    if (!*checkpoints->path || set->cluster->rank || ctrf_seconds() < checkpoints->due)
        return CTRF_OK;
    ctrf_figure figure = {"rounds", -1, (double)rounds};
    ctrf_model_t view = {.pipeline = *set->pipeline,
                         .vocabulary = *set->vocabulary,
                         .topics = *topics,
                         .training = {.method = set->targets.method,
                                      .stop_reason = CTRF_STOP_CHECKPOINT,
                                      .rounds = rounds,
                                      .digest = checkpoints->fit_hash,
                                      .start_hash = checkpoints->start_hash},
                         .figures = {{&figure, 1, 1}},
                         .warning = {"", 1, 1}};
    CTRF_TRY(ctrf_model_save(&view, checkpoints->path, error));
    checkpoints->due = ctrf_seconds() + checkpoints->seconds;
    return CTRF_OK;
}

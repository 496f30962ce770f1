/* A checkpoint is an ordinary model file, with the topics so far and no readout. */
#ifndef CTRF_FIT_TOPICS_CHECKPOINT_H
#define CTRF_FIT_TOPICS_CHECKPOINT_H

#include "fit/data/training_set.h"

typedef struct {
    const char *path; /* empty for none */
    double seconds, due;
    uint64_t fit_hash, start_hash; /* saved, so that only the same fit resumes it */
} ctrf_checkpoints;

/* Saves the topics, if a checkpoint is wanted and due. */
ctrf_status_t ctrf_checkpoint(ctrf_checkpoints *checkpoints, const ctrf_training_set *set,
                              const ctrf_topics *topics, size_t rounds, ctrf_error_t *error);

#endif

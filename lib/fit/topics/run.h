/* One run of EM, at one number of topics. After each round it scores the held-out documents. When
 * that score stops rising, a closing round averages over many documents, to take out the noise of
 * the batches. */
#ifndef CTRF_FIT_TOPICS_RUN_H
#define CTRF_FIT_TOPICS_RUN_H

#include "fit/topics/checkpoint.h"
#include "fit/topics/guides.h"

typedef struct {
    const ctrf_guides *guides;
    const ctrf_model_t *start; /* whose topics to begin at, or NULL */
    ctrf_checkpoints checkpoints;
    double from, to; /* its share of the whole fit, for progress reports */
} ctrf_em_plan;

typedef struct {
    size_t rounds;     /* those before a checkpoint included */
    double objective;  /* held out, for each word */
    double completion; /* likewise; only while the number of topics is being chosen */
    int32_t stop_reason;
} ctrf_em_outcome;

ctrf_status_t ctrf_run_em(const ctrf_training_set *set, ctrf_em_plan plan, size_t count,
                          ctrf_topics *topics, ctrf_em_outcome *outcome, ctrf_error_t *error);

#endif

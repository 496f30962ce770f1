/* The stage that learns the topics. */
#ifndef CTRF_FIT_TOPICS_TOPICS_H
#define CTRF_FIT_TOPICS_TOPICS_H

#include "fit/topics/run.h"

/* How many topics, with these named ones among them, the documents would give again. */
size_t ctrf_supported_topics(const ctrf_training_set *set, size_t named);

ctrf_status_t ctrf_fit_topics(const ctrf_training_set *set, ctrf_em_plan plan, ctrf_topics *topics,
                              ctrf_em_outcome *outcome, ctrf_bytes *warning, ctrf_error_t *error);

#endif

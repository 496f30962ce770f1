/* Whether fitted topics are of any use. */
#ifndef CTRF_FIT_TOPICS_DIAGNOSTICS_H
#define CTRF_FIT_TOPICS_DIAGNOSTICS_H

#include "fit/data/training_set.h"

ctrf_status_t ctrf_warn_of_collapse(const ctrf_training_set *set, const ctrf_topics *topics,
                                    ctrf_bytes *warning, ctrf_error_t *error);

#endif

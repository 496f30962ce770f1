/* An update's topics: one pass of EM, in which each new document counts once, beside all that came
 * before it. The features' priors stay as the earlier documents, and their responses, settled them.
 */
#ifndef CTRF_FIT_UPDATE_TOPICS_H
#define CTRF_FIT_UPDATE_TOPICS_H

#include "fit/topics/run.h"

/* `plan.start` is the base model. */
ctrf_status_t ctrf_update_topics(const ctrf_training_set *set, ctrf_em_plan plan,
                                 ctrf_topics *topics, ctrf_em_outcome *outcome,
                                 ctrf_error_t *error);

#endif

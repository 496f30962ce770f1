/* Where EM starts: each sets the running statistics, and the parameters from them. */
#ifndef CTRF_FIT_TOPICS_START_H
#define CTRF_FIT_TOPICS_START_H

#include "fit/topics/guides.h"
#include "fit/topics/statistics.h"

ctrf_status_t ctrf_start_afresh(ctrf_statistics *statistics, const ctrf_guides *guides,
                                ctrf_error_t *error);

/* Matches words and features by name. A new word starts in every topic alike, with `new_share` of
 * its count. */
ctrf_status_t ctrf_start_from_model(ctrf_statistics *statistics, const ctrf_model_t *start,
                                    double new_share, ctrf_error_t *error);

#endif

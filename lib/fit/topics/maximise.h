/* The M-step: from the statistics to the parameters. */
#ifndef CTRF_FIT_TOPICS_MAXIMISE_H
#define CTRF_FIT_TOPICS_MAXIMISE_H

#include "fit/topics/statistics.h"

/* The batch takes the share `rate` of the running statistics, and the parameters follow. */
ctrf_status_t ctrf_statistics_blend(ctrf_statistics *statistics, double rate, ctrf_error_t *error);

/* Or, if it holds pulls, the parameters take a step along them. */
ctrf_status_t ctrf_statistics_sharpen(ctrf_statistics *statistics, double rate,
                                      ctrf_error_t *error);

/* The word probabilities from the running statistics alone. */
ctrf_status_t ctrf_maximise_words(ctrf_statistics *statistics, ctrf_error_t *error);

#endif

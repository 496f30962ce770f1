/* The M-step of the features' Gaussian priors. */
#ifndef CTRF_FIT_TOPICS_GAUSSIANS_H
#define CTRF_FIT_TOPICS_GAUSSIANS_H

#include "fit/topics/statistics.h"

/* From the running statistics alone. */
ctrf_status_t ctrf_maximise_priors(ctrf_statistics *statistics, ctrf_error_t *error);

#endif

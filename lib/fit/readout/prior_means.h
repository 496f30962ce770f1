/* The size of the word weights' prior means, which are also where the solver starts. */
#ifndef CTRF_FIT_READOUT_PRIOR_MEANS_H
#define CTRF_FIT_READOUT_PRIOR_MEANS_H

#include "fit/readout/design.h"

/* Once the rows are measured: brings the weights, which hold each term's polarity, to the size of
 * the scores. */
ctrf_status_t ctrf_scale_prior_means(ctrf_design *design, ctrf_error_t *error);

#endif

/* From the documents' own weights to those that a fit puts on their responses. */
#ifndef CTRF_FIT_DATA_WEIGHTS_H
#define CTRF_FIT_DATA_WEIGHTS_H

#include "fit/data/training_set.h"
#include "readout/readout.h"

/* Balances the classes if that is asked for, and brings the mean weight to 1, so that the penalty
 * means the same whatever the weights' unit. Then, unless `readout` is NULL, its means, deviations
 * and class shares become the weighted ones, and the targets follow. */
ctrf_status_t ctrf_weigh_documents(ctrf_training_set *set, ctrf_readout *readout,
                                   ctrf_error_t *error);

#endif

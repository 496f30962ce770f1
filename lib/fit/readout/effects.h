/* What each topic earns on average. */
#ifndef CTRF_FIT_READOUT_EFFECTS_H
#define CTRF_FIT_READOUT_EFFECTS_H

#include "fit/data/training_set.h"
#include "readout/readout.h"

/* Sets outputs by K mean effects, in a sample of the documents. */
ctrf_status_t ctrf_average_effects(const ctrf_training_set *set, const ctrf_topics *topics,
                                   const ctrf_readout *readout, ctrf_floats *effects,
                                   ctrf_error_t *error);

#endif

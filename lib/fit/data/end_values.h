/* Telling a code for "not rated", such as the 0 beside a scale of 1 to 5, from a rating. The texts
 * with a true lowest or highest rating read more extreme than those with the next ones. Those with
 * a code read like average ones. */
#ifndef CTRF_FIT_DATA_END_VALUES_H
#define CTRF_FIT_DATA_END_VALUES_H

#include "fit/data/training_set.h"
#include "readout/readout.h"

/* Fails if either end of some response's range is a code. */
ctrf_status_t ctrf_check_end_values(const ctrf_training_set *set, const ctrf_readout *readout,
                                    ctrf_error_t *error);

#endif

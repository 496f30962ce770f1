/* How strongly each term goes with praise, in a corpus where every level of the response is equally
 * common. That balance is what puts sentiment's zero at neutral, and not at the average review. */
#ifndef CTRF_FIT_READOUT_ASSOCIATIONS_H
#define CTRF_FIT_READOUT_ASSOCIATIONS_H

#include "fit/readout/design.h"

/* Writes one value for each term. `tones` are those of ctrf_find_tones, and not all 0. */
ctrf_status_t ctrf_find_associations(const ctrf_design *design, const float *tones,
                                     ctrf_floats *associations, ctrf_error_t *error);

#endif

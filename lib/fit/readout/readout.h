/* The stage that learns the readout. */
#ifndef CTRF_FIT_READOUT_READOUT_H
#define CTRF_FIT_READOUT_READOUT_H

#include "fit/data/training_set.h"
#include "fit/readout/priors.h"

/* `readout` has its outputs and kind, and gets its terms, weights and calibration. For `penalty`,
 * see ctrf_choose_penalty. `associations` gets those of fit/readout/associations.h, if the outputs
 * are about sentiment. */
ctrf_status_t ctrf_fit_readout(const ctrf_training_set *set, const ctrf_topics *topics,
                               const ctrf_priors *priors, ctrf_readout *readout,
                               ctrf_penalty *penalty, ctrf_floats *associations,
                               ctrf_figures_t *figures, ctrf_bytes *warning, ctrf_error_t *error);

#endif

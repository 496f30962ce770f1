/* What a fit takes from the user's prior model. Terms are matched by their words. */
#ifndef CTRF_FIT_READOUT_PRIOR_MODEL_H
#define CTRF_FIT_READOUT_PRIOR_MODEL_H

#include "fit/readout/sources.h"

/* Gives the readout the prior's most telling pairs, while it has at most `room`. */
ctrf_status_t ctrf_add_prior_pairs(const ctrf_model_t *prior, size_t room, ctrf_readout *readout,
                                   ctrf_error_t *error);

/* For each output, the prior's weights for the output of the same name; or else its weights in the
 * direction of praise; or else those of its first output. A prior with no weights for terms
 * gives its valences. */
ctrf_status_t ctrf_prior_weights(const ctrf_design *design, const ctrf_model_t *prior,
                                 ctrf_weight_source *source, ctrf_error_t *error);

#endif

/* An update's readout. The earlier documents' loss, as a function of the weights, is replaced by a
 * parabola in each weight around its old value, steeper for each document that had it. */
#ifndef CTRF_FIT_UPDATE_READOUT_H
#define CTRF_FIT_UPDATE_READOUT_H

#include "fit/data/training_set.h"
#include "model/model.h"

/* The held-out figures are those of the old weights on the new documents. */
ctrf_status_t ctrf_update_readout(const ctrf_training_set *set, const ctrf_topics *topics,
                                  const ctrf_model_t *base, bool check_scales,
                                  ctrf_readout *readout, ctrf_figures_t *figures,
                                  ctrf_error_t *error);

#endif

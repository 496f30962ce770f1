/* Telling from the texts that new ratings are on another scale than a model's, as when 1 to 5 is
 * added to 2 to 10, or 1 means best. */
#ifndef CTRF_FIT_UPDATE_SCALE_H
#define CTRF_FIT_UPDATE_SCALE_H

#include "fit/readout/calibrate.h"
#include "model/model.h"

/* `trial` has the base model's scores of the new documents. */
ctrf_status_t ctrf_check_scales(const ctrf_model_t *base, ctrf_trial trial, ctrf_error_t *error);

#endif

/* An update's prior: each weight's is centred on its old value, and is narrower the more earlier
 * documents had its column. */
#ifndef CTRF_FIT_UPDATE_VARIANCES_H
#define CTRF_FIT_UPDATE_VARIANCES_H

#include "fit/readout/design.h"
#include "model/model.h"

/* The design has its rows. Its first fold gets the base model's scales. Its last gets the new
 * model's scales as its variances, and the prior as its stiffened ones. `cost` is a typical
 * document's. */
ctrf_status_t ctrf_set_update_variances(ctrf_design *design, const ctrf_model_t *base, double cost,
                                        ctrf_error_t *error);

#endif

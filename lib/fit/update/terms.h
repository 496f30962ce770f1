/* An update's terms: its base model's under their new numbers, and then the new documents' pairs.
 */
#ifndef CTRF_FIT_UPDATE_TERMS_H
#define CTRF_FIT_UPDATE_TERMS_H

#include "fit/data/training_set.h"
#include "model/model.h"

/* Also gives the blocks their inherited weights, and the terms their earlier documents. */
ctrf_status_t ctrf_inherit_terms(const ctrf_training_set *set, const ctrf_model_t *base,
                                 ctrf_readout *readout, ctrf_error_t *error);

#endif

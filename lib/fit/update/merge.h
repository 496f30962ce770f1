/* Bringing together what an update and its base model know of their documents. */
#ifndef CTRF_FIT_UPDATE_MERGE_H
#define CTRF_FIT_UPDATE_MERGE_H

#include "model/model.h"

/* `model` describes the new documents alone, and afterwards all. */
ctrf_status_t ctrf_merge_with_base(ctrf_model_t *model, const ctrf_model_t *base,
                                   ctrf_error_t *error);

#endif

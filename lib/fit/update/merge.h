/* What a model records of its documents: in an update, its base model's as well as the new. */
#ifndef CTRF_FIT_UPDATE_MERGE_H
#define CTRF_FIT_UPDATE_MERGE_H

#include "fit/update/decide.h"

/* After the scan: fills the model's training record and histograms, and takes the decision's
 * sketch. `base` is NULL for a full fit. */
ctrf_status_t ctrf_record_documents(ctrf_model_t *model, const ctrf_model_t *base,
                                    ctrf_decision *decision, const ctrf_scan *scan,
                                    ctrf_error_t *error);

/* At the end of an update, whose mean effects are so far those of the new documents alone. */
ctrf_status_t ctrf_merge_with_base(ctrf_model_t *model, const ctrf_model_t *base,
                                   const ctrf_decision *decision, ctrf_error_t *error);

/* For an update with no new document: replaces `*model` by a copy of the base, with no figures. */
ctrf_status_t ctrf_copy_base(ctrf_model_t **model, const ctrf_model_t *base, ctrf_error_t *error);

#endif

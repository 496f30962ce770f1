/* What an update takes over from its base model before it reads the documents again. */
#ifndef CTRF_FIT_UPDATE_INHERIT_H
#define CTRF_FIT_UPDATE_INHERIT_H

#include "fit/data/targets.h"
#include "fit/data/words.h"
#include "model/model.h"

ctrf_status_t ctrf_inherit_features(const ctrf_model_t *base, ctrf_vocabulary *vocabulary,
                                    ctrf_error_t *error);

/* In place of ctrf_choose_outputs. The link and the intervals stay too: new documents are seldom a
 * fair sample to fit them to. */
ctrf_status_t ctrf_inherit_outputs(const ctrf_model_t *base, const ctrf_scan *scan,
                                   ctrf_readout *readout, ctrf_targets *targets,
                                   ctrf_error_t *error);

/* Fills `earlier`, and adds its counts to the scan's. */
ctrf_status_t ctrf_inherit_words(const ctrf_model_t *base, ctrf_scan *scan,
                                 ctrf_earlier_words *earlier, ctrf_error_t *error);

#endif

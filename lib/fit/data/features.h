/* From the scan to the model's features. */
#ifndef CTRF_FIT_DATA_FEATURES_H
#define CTRF_FIT_DATA_FEATURES_H

#include "corpus/record.h"
#include "fit/data/scan.h"

/* Those that `vocabulary` has already stay as they are. */
ctrf_status_t ctrf_choose_features(const ctrf_scan *scan, const ctrf_settings *settings,
                                   ctrf_vocabulary *vocabulary, ctrf_error_t *error);

#endif

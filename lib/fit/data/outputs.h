/* From the scan to the model's outputs, and the kind of its readout. */
#ifndef CTRF_FIT_DATA_OUTPUTS_H
#define CTRF_FIT_DATA_OUTPUTS_H

#include "fit/data/scan.h"
#include "fit/data/targets.h"
#include "readout/readout.h"

/* Also fills `targets`, but for its method, which must be set, and its values. */
ctrf_status_t ctrf_choose_outputs(const ctrf_scan *scan, const ctrf_settings *settings,
                                  ctrf_readout *readout, ctrf_targets *targets, ctrf_bytes *warning,
                                  ctrf_error_t *error);

#endif

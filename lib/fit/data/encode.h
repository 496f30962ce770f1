/* The last pass of a fit: from the documents to the training set. */
#ifndef CTRF_FIT_DATA_ENCODE_H
#define CTRF_FIT_DATA_ENCODE_H

#include "fit/data/scan.h"
#include "fit/data/training_set.h"
#include "readout/readout.h"

/* `set` has all but its sizes, workers and documents. `readout` gives the outputs' scales. Warns
 * if most documents have no known word. */
ctrf_status_t ctrf_encode_documents(ctrf_source *source, const ctrf_scan *scan,
                                    const ctrf_readout *readout, ctrf_training_set *set,
                                    ctrf_bytes *warning, ctrf_error_t *error);

#endif

/* Writing the design's rows, and the prior variance of each column. */
#ifndef CTRF_FIT_READOUT_ROWS_H
#define CTRF_FIT_READOUT_ROWS_H

#include "fit/readout/design.h"

/* Before the rows, if wanted: lets words that begin alike share a weight. */
ctrf_status_t ctrf_find_families(ctrf_design *design, ctrf_error_t *error);

/* The design's folds must be planned. */
ctrf_status_t ctrf_write_rows(ctrf_design *design, ctrf_error_t *error);

/* Once the variances are final: sets each fold's factors and squares. */
ctrf_status_t ctrf_measure_rows(ctrf_design *design, ctrf_error_t *error);

#endif

/* From held-out scores to predictions: the link, the class temperature and the intervals. */
#ifndef CTRF_FIT_CALIBRATE_H
#define CTRF_FIT_CALIBRATE_H

#include "fit/fit.h"

/* The held-out documents of all ranks: for each, its score in every output, then its targets. */
typedef struct {
    const float *rows;
    size_t count;
} ctrf_trial;

typedef struct {
    double figure; /* R^2, or the accuracy of all classes together */
    double doubt;  /* how large that could be by chance, beyond the trivial predictor's */
} ctrf_calibration;

/* Sets each output's slope, shift, link and intercept, unless an update has inherited them. Scores
 * the outputs, and returns the held-out loss. */
double ctrf_calibrate(ctrf_fit *fit, ctrf_trial trial, ctrf_calibration *calibrations);

/* Fills the readout's bins of errors. */
ctrf_status_t ctrf_calibrate_intervals(ctrf_fit *fit, ctrf_trial trial, ctrf_error_t *error);

#endif

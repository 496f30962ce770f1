/* From held-out scores to predictions: the link, the class temperature and the intervals. */
#ifndef CTRF_FIT_READOUT_CALIBRATE_H
#define CTRF_FIT_READOUT_CALIBRATE_H

#include "fit/data/targets.h"
#include "readout/readout.h"

/* The held-out documents of all ranks: for each, its score in every output, then its targets, then
 * its weight. */
typedef struct {
    const ctrf_targets *targets;
    const float *rows;
    size_t count;
    double parameters; /* how many were fitted to these same documents, for each response */
} ctrf_trial;

static inline size_t ctrf_trial_width(const ctrf_targets *targets) {
    return targets->outputs + targets->width + 1;
}

/* About what choosing the penalty and calibrating fit to a trial. */
enum { CTRF_CALIBRATION_PARAMETERS = 5 };

/* Sets each output's slope, shift, link and intercept. */
void ctrf_calibrate(ctrf_readout *readout, ctrf_trial trial);

/* Fills the readout's bins of errors. */
ctrf_status_t ctrf_calibrate_intervals(ctrf_readout *readout, ctrf_trial trial,
                                       ctrf_error_t *error);

typedef struct {
    double loss;
    double figure; /* R^2, or accuracy */
    bool learned;  /* it beats the trivial predictor by more than its parameters would by chance */
} ctrf_assessment;

/* Of a calibrated readout: one response, or all classes together. */
ctrf_assessment ctrf_assess(const ctrf_readout *readout, ctrf_trial trial, size_t response);

#endif

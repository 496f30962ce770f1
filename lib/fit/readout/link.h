/* From a response's held-out scores to its link. */
#ifndef CTRF_FIT_READOUT_LINK_H
#define CTRF_FIT_READOUT_LINK_H

#include "fit/readout/calibrate.h"

typedef struct {
    double score, target, weight;
} ctrf_point;

/* False if the document lacks this response. */
static inline bool ctrf_point_of(ctrf_trial trial, size_t i, size_t output, ctrf_point *p) {
    const float *row = trial.rows + i * ctrf_trial_width(trial.targets);
    size_t width = trial.targets->width;
    *p = (ctrf_point){row[output], row[width + output], row[2 * width]};
    return !__builtin_isnan(p->target) && p->weight > 0;
}

/* Sets the output's slope, shift, link and intercept. */
void ctrf_fit_link(ctrf_readout *readout, ctrf_trial trial, size_t output);

/* On the fitted scale. */
double ctrf_error_at(const ctrf_readout *readout, size_t output, ctrf_point p);

ctrf_assessment ctrf_assess_link(const ctrf_readout *readout, ctrf_trial trial, size_t output);

#endif

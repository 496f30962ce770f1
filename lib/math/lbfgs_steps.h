/* All the arithmetic of L-BFGS. A driver calls it to make ctrf_minimise: driver_gsl.c in libctrf,
 * and driver_plain.c in libctrf-score. */
#ifndef CTRF_MATH_LBFGS_STEPS_H
#define CTRF_MATH_LBFGS_STEPS_H

#include "math/lbfgs.h"

enum { CTRF_LBFGS_HISTORY = 4 };

typedef struct {
    const ctrf_minimisation *problem;
    size_t evaluations, pairs;
    double *exact_gradient;
    double *before; /* the point that the last step left */

    /* The history is in floats: it only shapes directions. */
    float *steps, *changes; /* rings of steps, and of the changes in the gradient over them */
    float curvatures[CTRF_LBFGS_HISTORY];
    float *gradient, *direction, *scaled;
} ctrf_lbfgs_state;

/* Lays the state out in the scratch `lbfgs`. */
ctrf_status_t ctrf_lbfgs_prepare(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem,
                                 ctrf_lbfgs_state *state, ctrf_error_t *error);

void ctrf_lbfgs_start(ctrf_lbfgs_state *state, const double *x, double *value);

/* One step, shortened until the value falls enough. False once there is no step to take. */
bool ctrf_lbfgs_step(ctrf_lbfgs_state *state, double *x, double *value);

#endif

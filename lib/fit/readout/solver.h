/* Solving the design at one cost. Every fold and output is one linear problem, and each run starts
 * where the last one ended. */
#ifndef CTRF_FIT_READOUT_SOLVER_H
#define CTRF_FIT_READOUT_SOLVER_H

#include "base/random.h"
#include "fit/readout/calibrate.h"
#include "fit/readout/design.h"
#include "model/figures.h"

typedef struct {
    ctrf_design *design;
    size_t outputs, problems;
    double cost;
    ctrf_random random;
    ctrf_ids order; /* of the chunks in this pass */
    size_t slice;
    ctrf_floats scores; /* this rank's part of the trial */
    ctrf_bytes trial;
} ctrf_solver;

ctrf_solver ctrf_solver_for(ctrf_design *design);
void ctrf_solver_free(ctrf_solver *solver);

/* From the start, the weights settle in this many rounds. */
enum { CTRF_SETTLING_ROUNDS = 6 };

/* Moves the folds' weights towards their optimum, and then fills `trial`. */
ctrf_status_t ctrf_solve(ctrf_solver *solver, double cost, size_t rounds, ctrf_error_t *error);

/* A view of the solver's `trial`, or of a copy. */
ctrf_trial ctrf_solver_trial(const ctrf_solver *solver, const ctrf_bytes *bytes);

/* The mean loss of a calibrated readout on the solver's trial, the same on every rank. */
ctrf_status_t ctrf_solver_loss(const ctrf_solver *solver, double *loss, ctrf_error_t *error);

/* Adds the held-out figures of a calibrated readout. */
ctrf_status_t ctrf_report_trial(const ctrf_readout *readout, ctrf_trial trial,
                                ctrf_figures_t *figures, ctrf_error_t *error);

#endif

/* The search for the readout's penalty. It doubles the cost, which is one over the penalty, or else
 * halves it, until the held-out loss stops falling. */
#ifndef CTRF_FIT_READOUT_PENALTY_H
#define CTRF_FIT_READOUT_PENALTY_H

#include "fit/readout/solver.h"
#include "model/model.h"

/* Set the first two, and zero the rest. */
typedef struct {
    ctrf_solver *solver;
    ctrf_readout *readout; /* calibrated to each trial in turn */

    /* The best so far. */
    double cost, loss;
    ctrf_bytes trial;
    ctrf_floats weights; /* of the fold that holds nothing out */
} ctrf_penalty_search;

void ctrf_penalty_search_free(ctrf_penalty_search *search);

/* `penalty` comes in as an earlier model's, or zeros. That one stands if it was chosen on about as
 * many documents, and gives about the loss that it gave then. */
ctrf_status_t ctrf_choose_penalty(ctrf_penalty_search *search, ctrf_penalty *penalty,
                                  ctrf_error_t *error);

#endif

#include "fit/readout/penalty.h"

#include "fit/data/progress.h"

#include <math.h>

enum { MOST_STEPS = 12, REUSING_ROUNDS = 3 };
static const double COST_WITHOUT_WORDS =
    0.125;                              /* of the loss's first cost; few columns, all dense */
static const double CLEAR_RISE = 1.012; /* in the loss: no noise, and needs no second look */
/* An earlier penalty is tried within this log ratio of documents, and kept within this share of its
 * loss. */
static const double SIMILAR_DOCUMENTS = 0.4, SIMILAR_LOSS = 0.08;
static const double LEFT_AFTER_STEP = 0.75; /* for progress reports */

void ctrf_penalty_search_free(ctrf_penalty_search *search) {
    CTRF_FREE_ALL(search->trial.at, search->weights.at);
}

/* Keeps the weights if they are the best so far. */
static ctrf_status_t try_cost(ctrf_penalty_search *search, double cost, size_t rounds, double *loss,
                              ctrf_error_t *error) {
    ctrf_solver *solver = search->solver;
    CTRF_TRY(ctrf_solve(solver, cost, rounds, error));
    ctrf_calibrate(search->readout, ctrf_solver_trial(solver, &solver->trial));
    CTRF_TRY(ctrf_solver_loss(solver, loss, error));
    if (search->cost > 0 && *loss >= search->loss)
        return CTRF_OK;
    search->loss = *loss;
    search->cost = cost;
    search->weights.size = search->trial.size = 0;
    CTRF_TRY(CTRF_APPEND(search->weights, ctrf_problem_weights(solver->design, 0),
                         solver->outputs * solver->design->columns, error));
    return CTRF_APPEND(search->trial, solver->trial.at, solver->trial.size, error);
}

/* From `cost` on, by steps of `factor`, until the loss stops falling below `lowest`. */
static ctrf_status_t walk(ctrf_penalty_search *search, double cost, double factor, double *lowest,
                          ctrf_error_t *error) {
    const ctrf_design *design = search->solver->design;
    for (size_t step = 0, misses = 0; step < MOST_STEPS && misses < 2; step++, cost *= factor) {
        double loss, done = 1 - (1 - CTRF_TOPICS_READ) * pow(LEFT_AFTER_STEP, (double)step);
        ctrf_pool_stage(design->set->pool, "fitting the readout", done, done);
        CTRF_TRY(try_cost(search, cost, step ? 1 : 2, &loss, error));
        misses = loss <= *lowest * (1 - design->loss->least_gain)
                     ? 0
                     : misses + 1 + (step > 1 && loss > *lowest * CLEAR_RISE);
        *lowest = fmin(*lowest, loss);
    }
    return CTRF_OK;
}

/* The first cost is low enough for most data, but not for noisy responses or repeated documents. */
static ctrf_status_t walk_both_ways(ctrf_penalty_search *search, ctrf_error_t *error) {
    double first = search->solver->design->loss->first_cost, lowest = INFINITY;
    if (!ctrf_readout_has(search->readout, CTRF_BLOCK_WORDS))
        first *= COST_WITHOUT_WORDS;
    CTRF_TRY(walk(search, first, 2, &lowest, error));
    return search->cost > first ? CTRF_OK : walk(search, first / 2, 0.5, &lowest, error);
}

ctrf_status_t ctrf_choose_penalty(ctrf_penalty_search *search, ctrf_penalty *penalty,
                                  ctrf_error_t *error) {
    const ctrf_training_set *set = search->solver->design->set;
    double documents = (double)set->targets.labelled, loss;
    ctrf_pool_stage(set->pool, "fitting the readout", CTRF_TOPICS_READ, CTRF_TOPICS_READ);
    if (set->settings->penalty > 0) {
        CTRF_TRY(try_cost(search, 1 / set->settings->penalty, CTRF_SETTLING_ROUNDS, &loss, error));
    } else {
        if (penalty->value > 0 && fabs(log(penalty->documents / documents)) < SIMILAR_DOCUMENTS) {
            CTRF_TRY(try_cost(search, 1 / penalty->value, REUSING_ROUNDS, &loss, error));
            if (fabs(loss - penalty->loss) < SIMILAR_LOSS * penalty->loss)
                return CTRF_OK;
        }
        CTRF_TRY(walk_both_ways(search, error));
    }
    *penalty = (ctrf_penalty){1 / search->cost, documents, search->loss};
    return CTRF_OK;
}

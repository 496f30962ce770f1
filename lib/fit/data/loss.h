/* All that a fit needs to know of a loss. */
#ifndef CTRF_FIT_DATA_LOSS_H
#define CTRF_FIT_DATA_LOSS_H

#include "fit/data/targets.h"

typedef struct {
    /* What the score of a document with this target, from ctrf_target, should be. */
    ctrf_goal (*goal)(const ctrf_targets *targets, size_t output, double target);
    double curvature; /* of one document's loss in its score, roughly */

    /* For the readout's solver. */
    double first_cost; /* where the search for the penalty starts */
    size_t passes;     /* over the rows, for each cost */
    double least_gain; /* the share of the held-out loss that another step has to save */

    /* With no fitting at all, the word weights' prior means give the scores this spread or, with
     * classes, give a class's own documents this score, beside `prior_constant`. */
    double prior_size;
    float prior_constant;
} ctrf_loss;

extern const ctrf_loss ctrf_squared_loss, ctrf_cross_entropy_loss;

/* The loss of the targets' task and method. With `bounded`, predictions are bent into the
 * responses' range, so a score may overshoot either end. */
const ctrf_loss *ctrf_choose_loss(const ctrf_targets *targets, bool bounded);

static inline ctrf_goal ctrf_goal_of(const ctrf_loss *loss, const ctrf_targets *targets,
                                     size_t document, size_t output) {
    double target = ctrf_target(targets, document, output);
    return __builtin_isnan(target) ? (ctrf_goal){CTRF_LOSS_NONE, 0, 0}
                                   : loss->goal(targets, output, target);
}

#endif

#include "fit/data/loss.h"

#include "model/model.h"

#include <math.h>

static ctrf_goal exact(const ctrf_targets *targets, size_t output, double target) {
    (void)targets;
    (void)output;
    return (ctrf_goal){CTRF_LOSS_SQUARED, target, target};
}

static ctrf_goal place_in_range(const ctrf_targets *targets, size_t output, double target) {
    double place = ctrf_place_in_range(targets->ends.at + 2 * output, target);
    return (ctrf_goal){CTRF_LOSS_LOGISTIC, place, place};
}

static ctrf_goal tube(const ctrf_targets *targets, size_t output, double target) {
    (void)output;
    return (ctrf_goal){CTRF_LOSS_MARGIN, target - targets->epsilon, target + targets->epsilon};
}

static ctrf_goal open_ended_tube(const ctrf_targets *targets, size_t output, double target) {
    const float *ends = targets->ends.at + 2 * output;
    return (ctrf_goal){CTRF_LOSS_MARGIN, target <= ends[0] ? -INFINITY : target - targets->epsilon,
                       target >= ends[1] ? INFINITY : target + targets->epsilon};
}

static ctrf_goal membership(const ctrf_targets *targets, size_t output, double target) {
    (void)targets;
    (void)output;
    return (ctrf_goal){CTRF_LOSS_LOGISTIC, target > 0, target > 0};
}

static ctrf_goal side(const ctrf_targets *targets, size_t output, double target) {
    (void)targets;
    (void)output;
    return (ctrf_goal){CTRF_LOSS_MARGIN, target > 0 ? 1 : -INFINITY, target > 0 ? INFINITY : -1};
}

/* The margin losses settle more slowly, and so get two passes. With classes, the log loss goes on
 * creeping down long after the classes chosen have stopped changing, so more is asked of a step. */
const ctrf_loss ctrf_squared_loss = {.goal = exact,
                                     .curvature = 1,
                                     .first_cost = 0.15,
                                     .passes = 1,
                                     .least_gain = 0.002,
                                     .prior_size = 0.5};
const ctrf_loss ctrf_cross_entropy_loss = {.goal = place_in_range,
                                           .curvature = 0.2,
                                           .first_cost = 0.7,
                                           .passes = 1,
                                           .least_gain = 0.002,
                                           .prior_size = 0.5};
static const ctrf_loss SVR = {.goal = tube,
                              .curvature = 1,
                              .first_cost = 0.05,
                              .passes = 2,
                              .least_gain = 0.002,
                              .prior_size = 0.5};
static const ctrf_loss BOUNDED_SVR = {.goal = open_ended_tube,
                                      .curvature = 1,
                                      .first_cost = 0.05,
                                      .passes = 2,
                                      .least_gain = 0.002,
                                      .prior_size = 0.5};
static const ctrf_loss LOGISTIC = {.goal = membership,
                                   .curvature = 0.2,
                                   .first_cost = 8,
                                   .passes = 1,
                                   .least_gain = 0.02,
                                   .prior_size = 7,
                                   .prior_constant = -3};
static const ctrf_loss HINGE = {.goal = side,
                                .curvature = 1,
                                .first_cost = 0.05,
                                .passes = 2,
                                .least_gain = 0.02,
                                .prior_size = 1.5,
                                .prior_constant = -1};

const ctrf_loss *ctrf_choose_loss(const ctrf_targets *targets, bool bounded) {
    bool margin = targets->method == CTRF_METHOD_MARGIN;
    if (targets->task == CTRF_TASK_CLASSES)
        return margin ? &HINGE : &LOGISTIC;
    if (bounded)
        return margin ? &BOUNDED_SVR : &ctrf_cross_entropy_loss;
    return margin ? &SVR : &ctrf_squared_loss;
}

#include "math/dual.h"

#include "base/memory.h"

#include <math.h>

/* Solves alpha = cost (target - logistic(score)) by Newton's method, kept inside a bracket. */
static double logistic_optimum(double target, double cost, double base, double curvature,
                               double guess) {
    double low = cost * (target - 1), high = cost * target;
    double alpha = CTRF_CLAMP(guess, low, high);
    for (int i = 0; i < 40; i++) {
        double score = base + curvature * alpha;
        double p = 1 / (1 + exp(-CTRF_CLAMP(score, -50, 50)));
        double excess = alpha - cost * (target - p);
        double step = excess / (1 + cost * curvature * p * (1 - p));
        if (fabs(step) * curvature < 1e-2)
            return CTRF_CLAMP(alpha - step, low, high);
        *(excess > 0 ? &high : &low) = alpha;
        alpha -= step;
        if (alpha <= low || alpha >= high || i % 4 == 3)
            alpha = (low + high) / 2;
    }
    return alpha;
}

double ctrf_dual_optimum(ctrf_goal goal, double cost, double base, double curvature, double guess) {
    switch (goal.loss) {
    case CTRF_LOSS_SQUARED:
        return (goal.low - base) / (curvature + 1 / cost);
    case CTRF_LOSS_LOGISTIC:
        return logistic_optimum(goal.low, cost, base, curvature, guess);
    case CTRF_LOSS_MARGIN: {
        double alpha = (CTRF_CLAMP(base, goal.low, goal.high) - base) / (curvature + 1e-12);
        return CTRF_CLAMP(alpha, -cost, cost);
    }
    default:
        return 0;
    }
}

/* Four sums at once, so that the loads need not wait for the additions. */
static inline float gather(ctrf_cells cells, const float *table, bool squared) {
    float sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= cells.size; i += 4)
        for (size_t j = 0; j < 4; j++) {
            ctrf_cell cell = cells.at[i + j];
            sums[j] += table[cell.term] * (squared ? cell.value * cell.value : cell.value);
        }
    for (; i < cells.size; i++) {
        ctrf_cell cell = cells.at[i];
        sums[0] += table[cell.term] * (squared ? cell.value * cell.value : cell.value);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

float ctrf_cells_squares(ctrf_cells cells, const float *variances) {
    return gather(cells, variances, true);
}

float ctrf_row_score(const ctrf_row *row, const float *weights) {
    return row->factor * gather(row->scaled, weights, false) + gather(row->plain, weights, false);
}

static void scatter(ctrf_cells cells, float factor, const float *restrict variances,
                    float *restrict weights) {
    for (size_t i = 0; i < cells.size; i++)
        weights[cells.at[i].term] += factor * cells.at[i].value * variances[cells.at[i].term];
}

void ctrf_dual_step(const ctrf_row *row, ctrf_goal goal, double cost, size_t ranks,
                    const float *variances, float *weights, float *alpha) {
    if (goal.loss == CTRF_LOSS_NONE)
        return;
    double curvature = (double)ranks * row->squares;
    double base = ctrf_row_score(row, weights) - curvature * *alpha;
    float best = (float)ctrf_dual_optimum(goal, cost, base, curvature, *alpha);
    float change = (float)ranks * (best - *alpha);
    if (fabsf(change) * row->squares < 1e-5F)
        return;
    *alpha = best;
    scatter(row->scaled, change * row->factor, variances, weights);
    scatter(row->plain, change, variances, weights);
}

#include "math/regression.h"

#include <math.h>

enum { INTERCEPT = CTRF_MOST_PREDICTORS, SIZE, MOST_STEPS = 25 };
/* Steps in standardised coefficients: Newton's can overshoot beyond the first, and are done below
 * the second. */
static const double LONGEST_STEP = 2, SHORTEST_STEP = 1e-4;
static const double LEAST_DEVIATION = 1e-6; /* of a predictor that varies, over its mean */

typedef struct {
    double hessian[SIZE][SIZE], gradient[SIZE];
    double weight, pearson; /* the sum of squared residuals, each over its expected variance */
} newton;

static void standardise(const ctrf_regression *problem, uint32_t used, ctrf_coefficients *c) {
    for (size_t j = 0; j < CTRF_MOST_PREDICTORS; j++) {
        double weight = 0, squares = 0;
        for (size_t i = 0; used >> j & 1 && i < problem->count; i++) {
            ctrf_case at = problem->get(problem->context, i);
            double gap = at.predictors[j] - c->means[j];
            weight += at.weight;
            c->means[j] += weight > 0 ? at.weight * gap / weight : 0;
            squares += at.weight * gap * (at.predictors[j] - c->means[j]);
        }
        double deviation = weight > 0 ? sqrt(squares / weight) : 0;
        c->deviations[j] = deviation > LEAST_DEVIATION * fabs(c->means[j]) ? deviation : 0;
    }
}

static newton expand(const ctrf_regression *problem, const ctrf_coefficients *c, const double *b,
                     double ridge) {
    const double LEAST_VARIANCE = 0.01; /* so that one sure mistake does not rule the dispersion */
    newton n = {0};
    double scales[CTRF_MOST_PREDICTORS];
    for (size_t j = 0; j < CTRF_MOST_PREDICTORS; j++)
        scales[j] = c->deviations[j] > 0 ? 1 / c->deviations[j] : 0;
    for (size_t i = 0; i < problem->count; i++) {
        ctrf_case at = problem->get(problem->context, i);
        double x[SIZE] = {[INTERCEPT] = 1}, score = b[INTERCEPT];
        for (size_t j = 0; j < CTRF_MOST_PREDICTORS; j++)
            score += b[j] * (x[j] = (at.predictors[j] - c->means[j]) * scales[j]);
        double fitted = problem->logistic ? 1 / (1 + exp(fmin(-score, 100))) : score;
        double variance = problem->logistic ? fitted * (1 - fitted) : 1;
        double residual = at.target - fitted;
        n.weight += at.weight;
        n.pearson += at.weight * residual * residual / fmax(variance, LEAST_VARIANCE);
        for (size_t j = 0; j < SIZE; j++) {
            n.gradient[j] += at.weight * residual * x[j];
            for (size_t k = 0; k < SIZE; k++)
                n.hessian[j][k] += at.weight * variance * x[j] * x[k];
        }
    }
    for (size_t j = 0; j < SIZE; j++) {
        n.hessian[j][j] += j == INTERCEPT ? LEAST_DEVIATION : ridge;
        n.gradient[j] -= j == INTERCEPT ? 0 : ridge * b[j];
    }
    return n;
}

/* Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting. */
static void invert(double m[SIZE][SIZE]) {
    for (size_t p = 0; p < SIZE; p++) {
        double reciprocal = 1 / m[p][p];
        m[p][p] = 1;
        for (size_t k = 0; k < SIZE; k++)
            m[p][k] *= reciprocal;
        for (size_t j = 0; j < SIZE; j++) {
            if (j == p)
                continue;
            double factor = m[j][p];
            m[j][p] = 0;
            for (size_t k = 0; k < SIZE; k++)
                m[j][k] -= factor * m[p][k];
        }
    }
}

ctrf_coefficients ctrf_regress(const ctrf_regression *problem, uint32_t used) {
    const double LOGISTIC_CURVATURE = 0.25; /* of one case, at most */
    ctrf_coefficients c = {0};
    standardise(problem, used, &c);
    double b[SIZE] = {0}, longest = INFINITY;
    newton n = {0};
    for (size_t count = 0; count < MOST_STEPS && longest > SHORTEST_STEP; count++) {
        n = expand(problem, &c, b, problem->ridge * (problem->logistic ? LOGISTIC_CURVATURE : 1));
        invert(n.hessian);
        double step[SIZE] = {0};
        longest = 0;
        for (size_t j = 0; j < SIZE; j++) {
            for (size_t k = 0; k < SIZE; k++)
                step[j] += n.hessian[j][k] * n.gradient[k];
            longest = fmax(longest, fabs(step[j]));
        }
        for (size_t j = 0; j < SIZE; j++)
            b[j] += step[j] * (longest > LONGEST_STEP ? LONGEST_STEP / longest : 1);
    }
    double freedom = n.weight - 1 - __builtin_popcount(used);
    c.intercept = b[INTERCEPT];
    for (size_t j = 0; j < CTRF_MOST_PREDICTORS; j++) {
        if (c.deviations[j] == 0)
            continue;
        c.slopes[j] = b[j] / c.deviations[j];
        c.intercept -= c.slopes[j] * c.means[j];
        c.z[j] =
            freedom > 0 ? fabs(b[j]) / sqrt(n.hessian[j][j] * n.pearson / freedom + 1e-300) : 0;
    }
    return c;
}

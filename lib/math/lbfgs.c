#include "math/lbfgs_steps.h"

#include <math.h>

enum { HISTORY = CTRF_LBFGS_HISTORY };
/* The variables are exponents, so the quadratic model fails over a longer step. */
static const float LONGEST_STEP = 1.2F;
static const double SUFFICIENT_DECREASE = 1e-4;

static float *ring(float *rows, size_t pair, size_t size) {
    return rows + pair % HISTORY * size;
}

static void multiply(float *restrict result, const float *a, const float *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        result[i] = a[i] * b[i];
}

/* The two-loop recursion. The step to take is minus the direction. */
static void find_direction(ctrf_lbfgs_state *s) {
    const ctrf_kernel *kernel = s->problem->kernel;
    size_t size = s->problem->size;
    size_t oldest = s->pairs - CTRF_MIN(s->pairs, (size_t)HISTORY);
    float shares[HISTORY];
    float stretch = 1;
    if (s->pairs) {
        const float *change = ring(s->changes, s->pairs - 1, size);
        multiply(s->scaled, change, s->problem->scale, size);
        stretch = s->curvatures[(s->pairs - 1) % HISTORY] / kernel->dot(change, s->scaled, size);
    }

    memcpy(s->scaled, s->gradient, size * sizeof(float));
    for (size_t pair = s->pairs; pair-- > oldest;) {
        size_t i = pair % HISTORY;
        shares[i] = kernel->dot(ring(s->steps, i, size), s->scaled, size) / s->curvatures[i];
        kernel->add_scaled(s->scaled, -shares[i], ring(s->changes, i, size), size);
    }
    for (size_t i = 0; i < size; i++)
        s->direction[i] = stretch * s->scaled[i] * s->problem->scale[i];
    for (size_t pair = oldest; pair < s->pairs; pair++) {
        size_t i = pair % HISTORY;
        float share = kernel->dot(ring(s->changes, i, size), s->direction, size) / s->curvatures[i];
        kernel->add_scaled(s->direction, shares[i] - share, ring(s->steps, i, size), size);
    }
}

static float longest_component(const float *direction, size_t size) {
    int32_t top = 0; /* magnitudes compare as integers, which vectorises */
    for (size_t i = 0; i < size; i++) {
        int32_t bits;
        memcpy(&bits, &direction[i], sizeof bits);
        top = CTRF_MAX(top, bits & INT32_MAX);
    }
    float longest;
    memcpy(&longest, &top, sizeof longest);
    return longest;
}

static void remember(ctrf_lbfgs_state *s, float length, const double *gradient) {
    size_t size = s->problem->size;
    float *step = ring(s->steps, s->pairs, size), *change = ring(s->changes, s->pairs, size);
    for (size_t i = 0; i < size; i++) {
        step[i] = -length * s->direction[i];
        change[i] = (float)gradient[i] - s->gradient[i];
        s->gradient[i] = (float)gradient[i];
    }
    float curvature = s->problem->kernel->dot(step, change, size);
    s->curvatures[s->pairs % HISTORY] = curvature;
    s->pairs = curvature > 1e-12F ? s->pairs + 1 : 0;
}

static double evaluate(ctrf_lbfgs_state *s, const double *x) {
    s->evaluations++;
    return s->problem->function(s->problem->context, x, s->exact_gradient);
}

ctrf_status_t ctrf_lbfgs_prepare(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem,
                                 ctrf_lbfgs_state *s, ctrf_error_t *error) {
    size_t size = problem->size;
    CTRF_TRY(CTRF_RESERVE(lbfgs->doubles, 2 * size, error));
    CTRF_TRY(CTRF_RESERVE(lbfgs->floats, (2 * HISTORY + 3) * size, error));
    float *floats = lbfgs->floats.at;
    *s = (ctrf_lbfgs_state){.problem = problem,
                            .exact_gradient = lbfgs->doubles.at,
                            .before = lbfgs->doubles.at + size,
                            .gradient = floats,
                            .direction = floats + size,
                            .scaled = floats + 2 * size,
                            .steps = floats + 3 * size,
                            .changes = floats + (3 + HISTORY) * size};
    return CTRF_OK;
}

void ctrf_lbfgs_start(ctrf_lbfgs_state *s, const double *x, double *value) {
    *value = evaluate(s, x);
    for (size_t i = 0; i < s->problem->size; i++)
        s->gradient[i] = (float)s->exact_gradient[i];
}

bool ctrf_lbfgs_step(ctrf_lbfgs_state *s, double *x, double *value) {
    if (s->evaluations >= s->problem->evaluations)
        return false;
    size_t size = s->problem->size;
    find_direction(s);
    double slope = s->problem->kernel->dot(s->gradient, s->direction, size);
    if (!(0.5 * slope > s->problem->tolerance) || !isfinite(slope))
        return false;

    memcpy(s->before, x, size * sizeof(double));
    float length = fminf(1, LONGEST_STEP / longest_component(s->direction, size));
    while (s->evaluations < s->problem->evaluations) {
        for (size_t i = 0; i < size; i++)
            x[i] = s->before[i] - length * s->direction[i];
        double trial = evaluate(s, x);
        double promised = length * slope;
        if (trial <= *value - SUFFICIENT_DECREASE * promised) {
            *value = trial;
            if (s->evaluations < s->problem->evaluations)
                remember(s, length, s->exact_gradient);
            return true;
        }
        /* The lowest point of the parabola through what is known. */
        length *= (float)fmin(fmax(0.5 * promised / (trial - *value + promised), 0.1), 0.5);
    }
    memcpy(x, s->before, size * sizeof(double));
    *value = evaluate(s, x);
    return false;
}

void ctrf_lbfgs_free(ctrf_lbfgs *lbfgs) {
    free(lbfgs->doubles.at);
    free(lbfgs->floats.at);
}

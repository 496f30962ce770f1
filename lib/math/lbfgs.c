#include "math/lbfgs.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multimin.h>
#include <math.h>

enum { HISTORY = 4 };
/* The variables are exponents, so the quadratic model fails over a longer step. */
static const float LONGEST_STEP = 1.2F;
static const double SUFFICIENT_DECREASE = 1e-4;

/* The history is in floats: it only shapes directions. */
typedef struct {
    const ctrf_minimisation *problem;
    size_t evaluations, pairs;
    float *steps, *changes; /* rings of HISTORY steps, and the changes in the gradient over them */
    float curvatures[HISTORY];
    float *gradient, *direction, *scaled;
} state;

static float *ring(float *rows, size_t pair, size_t size) {
    return rows + pair % HISTORY * size;
}

static void multiply(float *restrict result, const float *a, const float *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        result[i] = a[i] * b[i];
}

/* The two-loop recursion. The step to take is minus the direction. */
static void find_direction(state *s) {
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

static void remember(state *s, float length, const double *gradient) {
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

static int restart(void *opaque) {
    ((state *)opaque)->pairs = 0;
    return GSL_SUCCESS;
}

static int set(void *opaque, gsl_multimin_function_fdf *fdf, const gsl_vector *x, double *value,
               gsl_vector *gradient, double step_size, double tolerance) {
    (void)step_size;
    (void)tolerance;
    state *s = opaque;
    GSL_MULTIMIN_FN_EVAL_F_DF(fdf, x, value, gradient);
    for (size_t i = 0; i < x->size; i++)
        s->gradient[i] = (float)gradient->data[i];
    return restart(s);
}

/* One step, shortened until the value falls enough. `before` keeps the point that it left. */
static int iterate(void *opaque, gsl_multimin_function_fdf *fdf, gsl_vector *x, double *value,
                   gsl_vector *gradient, gsl_vector *before) {
    state *s = opaque;
    size_t size = x->size;
    find_direction(s);
    double slope = s->problem->kernel->dot(s->gradient, s->direction, size);
    if (!(0.5 * slope > s->problem->tolerance) || !isfinite(slope))
        return GSL_ENOPROG;

    memcpy(before->data, x->data, size * sizeof(double));
    float length = fminf(1, LONGEST_STEP / longest_component(s->direction, size));
    while (s->evaluations < s->problem->evaluations) {
        for (size_t i = 0; i < size; i++)
            x->data[i] = before->data[i] - length * s->direction[i];
        double trial;
        GSL_MULTIMIN_FN_EVAL_F_DF(fdf, x, &trial, gradient);
        double promised = length * slope;
        if (trial <= *value - SUFFICIENT_DECREASE * promised) {
            *value = trial;
            if (s->evaluations < s->problem->evaluations)
                remember(s, length, gradient->data);
            return GSL_SUCCESS;
        }
        /* The lowest point of the parabola through what is known. */
        length *= (float)fmin(fmax(0.5 * promised / (trial - *value + promised), 0.1), 0.5);
    }
    memcpy(x->data, before->data, size * sizeof(double));
    GSL_MULTIMIN_FN_EVAL_F_DF(fdf, x, value, gradient);
    return GSL_ENOPROG;
}

static const gsl_multimin_fdfminimizer_type lbfgs_type = {
    .name = "lbfgs", .size = sizeof(state), .set = set, .iterate = iterate, .restart = restart};

static void evaluate(const gsl_vector *x, void *opaque, double *value, gsl_vector *gradient) {
    state *s = opaque;
    s->evaluations++;
    *value = s->problem->function(s->problem->context, x->data, gradient->data);
}

void ctrf_lbfgs_free(ctrf_lbfgs *lbfgs) {
    free(lbfgs->doubles.at);
    free(lbfgs->floats.at);
}

ctrf_status_t ctrf_minimise(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem, double *x,
                            double *value, ctrf_error_t *error) {
    size_t size = problem->size;
    CTRF_TRY(CTRF_RESERVE(lbfgs->doubles, 2 * size, error));
    CTRF_TRY(CTRF_RESERVE(lbfgs->floats, (2 * HISTORY + 3) * size, error));
    float *floats = lbfgs->floats.at;
    state s = {.problem = problem,
               .gradient = floats,
               .direction = floats + size,
               .scaled = floats + 2 * size,
               .steps = floats + 3 * size,
               .changes = floats + (3 + HISTORY) * size};

    gsl_vector point = {.size = size, .stride = 1, .data = x};
    gsl_vector gradient = {.size = size, .stride = 1, .data = lbfgs->doubles.at};
    gsl_vector before = {.size = size, .stride = 1, .data = lbfgs->doubles.at + size};
    gsl_multimin_function_fdf function = {.fdf = evaluate, .n = size, .params = &s};
    gsl_multimin_fdfminimizer minimiser = {
        .type = &lbfgs_type, .x = &point, .gradient = &gradient, .dx = &before, .state = &s};

    int status = gsl_multimin_fdfminimizer_set(&minimiser, &function, &point, 1, 0);
    while (status == GSL_SUCCESS && s.evaluations < problem->evaluations)
        status = gsl_multimin_fdfminimizer_iterate(&minimiser);
    *value = minimiser.f;
    return CTRF_OK;
}

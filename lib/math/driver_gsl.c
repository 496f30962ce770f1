/* L-BFGS as a minimiser type under GSL's multimin driver. Every buffer is ours and every size
 * agrees, so GSL never allocates or calls its error handler. */
#include "math/lbfgs_steps.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multimin.h>

/* The state holds the function, and the memory behind `gradient` and `before`. */
static int set(void *state, gsl_multimin_function_fdf *function, const gsl_vector *x, double *value,
               gsl_vector *gradient, double step_size, double tolerance) {
    (void)function, (void)gradient, (void)step_size, (void)tolerance;
    ctrf_lbfgs_start(state, x->data, value);
    return GSL_SUCCESS;
}

static int iterate(void *state, gsl_multimin_function_fdf *function, gsl_vector *x, double *value,
                   gsl_vector *gradient, gsl_vector *before) {
    (void)function, (void)gradient, (void)before;
    return ctrf_lbfgs_step(state, x->data, value) ? GSL_SUCCESS : GSL_ENOPROG;
}

static const gsl_multimin_fdfminimizer_type lbfgs_type = {
    .name = "lbfgs", .size = sizeof(ctrf_lbfgs_state), .set = set, .iterate = iterate};

ctrf_status_t ctrf_minimise(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem, double *x,
                            double *value, ctrf_error_t *error) {
    ctrf_lbfgs_state state;
    CTRF_TRY(ctrf_lbfgs_prepare(lbfgs, problem, &state, error));
    size_t size = problem->size;
    gsl_vector point = {.size = size, .stride = 1, .data = x};
    gsl_vector gradient = {.size = size, .stride = 1, .data = state.exact_gradient};
    gsl_vector before = {.size = size, .stride = 1, .data = state.before};
    gsl_multimin_function_fdf function = {.n = size};
    gsl_multimin_fdfminimizer minimiser = {
        .type = &lbfgs_type, .x = &point, .gradient = &gradient, .dx = &before, .state = &state};

    int status = gsl_multimin_fdfminimizer_set(&minimiser, &function, &point, 1, 0);
    while (status == GSL_SUCCESS)
        status = gsl_multimin_fdfminimizer_iterate(&minimiser);
    *value = minimiser.f;
    return CTRF_OK;
}

/* L-BFGS without GSL, for libctrf-score. */
#include "math/lbfgs_steps.h"

ctrf_status_t ctrf_minimise(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem, double *x,
                            double *value, ctrf_error_t *error) {
    ctrf_lbfgs_state state;
    CTRF_TRY(ctrf_lbfgs_prepare(lbfgs, problem, &state, error));
    ctrf_lbfgs_start(&state, x, value);
    while (ctrf_lbfgs_step(&state, x, value))
        continue;
    return CTRF_OK;
}

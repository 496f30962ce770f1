/* Preconditioned L-BFGS (Liu and Nocedal, 1989). */
#ifndef CTRF_MATH_LBFGS_H
#define CTRF_MATH_LBFGS_H

#include "base/memory.h"
#include "kernel/kernel.h"

/* Returns the value at `x`, and writes the gradient. */
typedef double (*ctrf_function)(void *context, const double *x, double *gradient);

typedef struct {
    const ctrf_kernel *kernel;
    size_t size; /* a multiple of the kernel's lanes */
    ctrf_function function;
    void *context;
    const float *scale; /* one over each variable's curvature; the function may update it */
    size_t evaluations; /* the most; one more if the last step has to be taken back */
    double tolerance;   /* stop when the next step promises to gain less than this */
} ctrf_minimisation;

/* Scratch. All zeros is empty. */
typedef struct {
    ctrf_doubles doubles;
    ctrf_floats floats;
} ctrf_lbfgs;

void ctrf_lbfgs_free(ctrf_lbfgs *lbfgs);

/* Moves `x` downhill, never to a higher value. The function's last call is at the final `x`. */
ctrf_status_t ctrf_minimise(ctrf_lbfgs *lbfgs, const ctrf_minimisation *problem, double *x,
                            double *value, ctrf_error_t *error);

#endif

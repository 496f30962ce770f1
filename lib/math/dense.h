/* A fit's dense algebra, on OpenBLAS. Never called from inference or from a worker thread.
 * Symmetric matrices are n by n, and only the triangle with column <= row is used. */
#ifndef CTRF_MATH_DENSE_H
#define CTRF_MATH_DENSE_H

#include "base/error.h"

#include <stdbool.h>

/* Call it before the rest, and before starting threads. It has OpenBLAS take its work buffer, which
 * OpenBLAS keeps, or fails where OpenBLAS would wait for that memory for ever. */
ctrf_status_t ctrf_dense_prepare(ctrf_error_t *error);

/* Adds the outer product of each of `count` rows of n values to `sum`. */
void ctrf_add_outer_products(double *sum, const double *rows, size_t count, size_t n);

/* Inverts a matrix in place and gives the log of its determinant; false if it is not positive
 * definite. */
bool ctrf_invert(double *matrix, size_t n, double *log_determinant);

/* Replaces a matrix by its unit eigenvectors, one a row, and writes their eigenvalues, smallest
 * first. `scratch` holds 3n values. False if it does not converge. */
bool ctrf_eigen(double *matrix, size_t n, double *values, double *scratch);

#endif

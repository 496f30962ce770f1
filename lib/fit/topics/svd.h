/* A randomised singular value decomposition of a sparse matrix, by subspace iteration (Halko,
 * Martinsson and Tropp, SIAM Review 2011). Its random numbers are fixed. */
#ifndef CTRF_FIT_TOPICS_SVD_H
#define CTRF_FIT_TOPICS_SVD_H

#include "base/pool.h"
#include "kernel/kernel.h"

/* Compressed sparse rows. All zeros is empty. */
typedef struct {
    ctrf_ids ends, columns;
    ctrf_floats values;
} ctrf_sparse;

void ctrf_sparse_free(ctrf_sparse *matrix);

/* Whole vectors in every kernel. 96 gained nothing for named topics, and 32 lost a little. */
enum { CTRF_SVD_RANK = 64 };

/* With U S V' the decomposition of the matrix's first `columns` rows, writes to `result` each row
 * of the whole matrix times V / sqrt(S): for those first rows, U sqrt(S). The strongest components
 * come first, and the rows of `result` are `stride` apart. */
ctrf_status_t ctrf_svd_project(const ctrf_sparse *matrix, size_t columns, float *result,
                               size_t stride, const ctrf_kernel *kernel, ctrf_pool *pool,
                               ctrf_error_t *error);

#endif

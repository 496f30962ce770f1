#include "fit/topics/svd.h"

#include "base/random.h"
#include "math/dense.h"

#include <math.h>

enum { RANK = CTRF_SVD_RANK, ITERATIONS = 2, ROWS_PER_TASK = 128 };

/* An eigenvalue under this share of the largest is rounding error. */
static const double LEAST_EIGENVALUE = 1e-9;

typedef struct {
    const ctrf_kernel *kernel;
    ctrf_pool *pool;
    size_t size; /* of the square that is decomposed */
    ctrf_sparse transposed;
    ctrf_floats left, right, turned; /* size by RANK */
    ctrf_floats turn;                /* RANK by RANK */
    ctrf_doubles block, gram;

    /* The product in hand. */
    const ctrf_sparse *sparse;
    const float *dense;
    float *sum;
    size_t rows, stride;
} solver;

void ctrf_sparse_free(ctrf_sparse *matrix) {
    CTRF_FREE_ALL(matrix->ends.at, matrix->columns.at, matrix->values.at);
}

static ctrf_status_t transpose(const ctrf_sparse *from, size_t size, ctrf_sparse *to,
                               ctrf_error_t *error) {
    size_t entries = from->ends.at[size - 1];
    CTRF_TRY(CTRF_ZEROED(to->ends, size + 1, error));
    CTRF_TRY(CTRF_RESIZE(to->columns, entries, error));
    CTRF_TRY(CTRF_RESIZE(to->values, entries, error));
    uint32_t *next = to->ends.at; /* each row's start, which ends up as its end */
    for (size_t i = 0; i < entries; i++)
        next[from->columns.at[i] + 1]++;
    for (size_t row = 0; row < size; row++)
        next[row + 1] += next[row];
    for (size_t row = 0, i = 0; row < size; row++) {
        for (; i < from->ends.at[row]; i++) {
            uint32_t place = next[from->columns.at[i]]++;
            to->columns.at[place] = (uint32_t)row;
            to->values.at[place] = from->values.at[i];
        }
    }
    to->ends.size = size;
    return CTRF_OK;
}

static ctrf_status_t multiply_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const solver *s = context;
    const ctrf_sparse *sparse = s->sparse;
    size_t end = ctrf_task_end(task, s->rows, ROWS_PER_TASK);
    for (size_t row = task * ROWS_PER_TASK; row < end; row++) {
        size_t first = row ? sparse->ends.at[row - 1] : 0;
        float *sum = memset(s->sum + row * s->stride, 0, RANK * sizeof *sum);
        s->kernel->mix_rows(sum, s->dense, sparse->columns.at + first, sparse->values.at + first,
                            sparse->ends.at[row] - first, RANK);
    }
    return CTRF_OK;
}

/* product = the first `rows` of `sparse`, times `dense`. */
static ctrf_status_t multiply(solver *s, const ctrf_sparse *sparse, size_t rows, const float *dense,
                              float *product, size_t stride, ctrf_error_t *error) {
    s->sparse = sparse;
    s->rows = rows;
    s->dense = dense;
    s->sum = product;
    s->stride = stride;
    return ctrf_pool_run(s->pool, ctrf_task_count(rows, ROWS_PER_TASK), multiply_task, s, error);
}

/* With E L E' the eigendecomposition of basis' basis, sets turned = right E L^power. */
static ctrf_status_t turn_right(solver *s, const ctrf_floats *basis, double power,
                                ctrf_error_t *error) {
    double values[RANK], scratch[3 * RANK], *gram = s->gram.at;
    uint32_t in_order[RANK];
    for (size_t i = 0; i < basis->size; i++)
        s->block.at[i] = basis->at[i];
    memset(gram, 0, s->gram.size * sizeof *gram);
    ctrf_add_outer_products(gram, s->block.at, s->size, RANK);
    if (!ctrf_eigen(gram, RANK, values, scratch))
        return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the word vectors did not converge");
    for (size_t j = 0; j < RANK; j++) {
        size_t from = RANK - 1 - j;
        bool real = values[from] > LEAST_EIGENVALUE * values[RANK - 1];
        double scale = real ? pow(values[from], power) : 0;
        for (size_t i = 0; i < RANK; i++)
            s->turn.at[i * RANK + j] = (float)(gram[from * RANK + i] * scale);
        in_order[j] = (uint32_t)j;
    }
    memset(s->turned.at, 0, s->turned.size * sizeof *s->turned.at);
    for (size_t row = 0; row < s->size; row++)
        s->kernel->mix_rows(s->turned.at + row * RANK, s->turn.at, in_order,
                            s->right.at + row * RANK, RANK, RANK);
    return CTRF_OK;
}

static ctrf_status_t project(solver *s, const ctrf_sparse *matrix, float *result, size_t stride,
                             ctrf_error_t *error) {
    size_t cells = s->size * RANK;
    CTRF_TRY(transpose(matrix, s->size, &s->transposed, error));
    CTRF_TRY(CTRF_RESIZE(s->left, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->right, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->turned, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->block, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->turn, (size_t)RANK * RANK, error));
    CTRF_TRY(CTRF_RESIZE(s->gram, (size_t)RANK * RANK, error));
    ctrf_random random = ctrf_random_stream(0, 0);
    for (size_t i = 0; i < cells; i++)
        s->left.at[i] = (float)ctrf_random_uniform(&random) - 0.5F;
    /* Each pass leaves an orthonormal basis in `turned`, and its image in `left`. */
    for (size_t pass = 0; pass <= ITERATIONS; pass++) {
        CTRF_TRY(multiply(s, &s->transposed, s->size, s->left.at, s->right.at, RANK, error));
        CTRF_TRY(turn_right(s, &s->right, -0.5, error));
        CTRF_TRY(multiply(s, matrix, s->size, s->turned.at, s->left.at, RANK, error));
    }
    /* The eigenvalues are now the squares of the singular values. */
    memcpy(s->right.at, s->turned.at, cells * sizeof *s->right.at);
    CTRF_TRY(turn_right(s, &s->left, -0.25, error));
    return multiply(s, matrix, matrix->ends.size, s->turned.at, result, stride, error);
}

ctrf_status_t ctrf_svd_project(const ctrf_sparse *matrix, size_t columns, float *result,
                               size_t stride, const ctrf_kernel *kernel, ctrf_pool *pool,
                               ctrf_error_t *error) {
    solver s = {.kernel = kernel, .pool = pool, .size = columns};
    ctrf_status_t status = project(&s, matrix, result, stride, error);
    ctrf_sparse_free(&s.transposed);
    CTRF_FREE_ALL(s.left.at, s.right.at, s.turned.at, s.turn.at, s.block.at, s.gram.at);
    return status;
}

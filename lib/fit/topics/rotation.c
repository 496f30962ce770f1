#include "fit/topics/rotation.h"

#include "math/dense.h"

#include <math.h>

enum { ITERATIONS = 40 };
/* Of the largest eigenvalue: a component below this is rounding error. */
static const double LEAST_EIGENVALUE = 1e-6;

/* Replaces a symmetric matrix, with room for 4 n more values after it, by its eigenvectors, and
 * leaves their eigenvalues after them, smallest first. */
static ctrf_status_t decompose(double *matrix, size_t n, ctrf_error_t *error) {
    return ctrf_eigen(matrix, n, matrix + n * n, matrix + n * (n + 1))
               ? CTRF_OK
               : CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the word vectors have no components");
}

ctrf_status_t ctrf_whitening_axes(const ctrf_points *points, float *axes, size_t *count,
                                  ctrf_error_t *error) {
    size_t n = points->width;
    double *matrix, total = 0;
    CTRF_TRY(CTRF_NEW(matrix, n * (n + 4 + points->count), error));
    double *values = matrix + n * n, *scaled = values + 4 * n;
    for (size_t i = 0; i < points->count; i++) {
        total += points->weights[i];
        for (size_t j = 0; j < n; j++)
            scaled[i * n + j] = sqrtf(points->weights[i]) * points->rows[i * n + j];
    }
    ctrf_add_outer_products(matrix, scaled, points->count, n);
    ctrf_status_t status = decompose(matrix, n, error);
    size_t kept = 0;
    for (; status == CTRF_OK && kept < CTRF_MIN(*count, n); kept++) {
        size_t k = n - 1 - kept;
        if (!(values[k] > LEAST_EIGENVALUE * values[n - 1]))
            break;
        for (size_t j = 0; j < n; j++)
            axes[kept * n + j] = (float)(matrix[k * n + j] * sqrt(total / values[k]));
    }
    *count = kept;
    free(matrix);
    return status;
}

ctrf_status_t ctrf_project(const ctrf_points *points, const float *axes, size_t count,
                           size_t stride, ctrf_floats *scores, ctrf_error_t *error) {
    size_t width = points->width;
    CTRF_TRY(CTRF_ZEROED(*scores, points->count * stride, error));
    for (size_t i = 0; i < points->count; i++)
        for (size_t k = 0; k < count; k++)
            scores->at[i * stride + k] =
                points->kernel->dot(points->rows + i * width, axes + k * width, width);
    return CTRF_OK;
}

typedef struct {
    const ctrf_points *points;
    size_t count, length; /* the components, and the padded number of points */
    ctrf_floats axes, scores;
    ctrf_floats columns, rotated; /* a row over the points for each component */
    ctrf_doubles rotation, gradient, scratch;
    ctrf_ids order;
    ctrf_floats factors;
} rotator;

/* A component's sign is arbitrary, so each starts with its longer tail on the positive side. */
static void start(rotator *r) {
    for (size_t k = 0; k < r->count; k++) {
        double skew = 0;
        for (size_t i = 0; i < r->points->count; i++) {
            float score = r->columns.at[k * r->length + i] = r->scores.at[i * r->count + k];
            skew += r->points->weights[i] * score * score * score;
        }
        r->rotation.at[k * r->count + k] = skew < 0 ? -1 : 1;
        r->order.at[k] = (uint32_t)k;
    }
}

/* Leaves in `rotated` the squared positive parts. */
static void rotate(rotator *r) {
    memset(r->rotated.at, 0, r->rotated.size * sizeof(float));
    for (size_t k = 0; k < r->count; k++) {
        for (size_t j = 0; j < r->count; j++)
            r->factors.at[j] = (float)r->rotation.at[k * r->count + j];
        r->points->kernel->mix_rows(r->rotated.at + k * r->length, r->columns.at, r->order.at,
                                    r->factors.at, r->count, r->length);
    }
    for (size_t i = 0; i < r->rotated.size; i++)
        r->rotated.at[i] *= CTRF_MAX(r->rotated.at[i], 0);
}

/* The next rotation is the one nearest to the criterion's gradient G: (G G')^(-1/2) G. */
static ctrf_status_t improve(rotator *r, ctrf_error_t *error) {
    size_t n = r->count;
    double *gradient = r->gradient.at, *vectors = r->scratch.at, *values = vectors + n * n;
    for (size_t k = 0; k < n; k++) {
        float *row = r->rotated.at + k * r->length;
        for (size_t i = 0; i < r->points->count; i++)
            row[i] *= r->points->weights[i];
        for (size_t j = 0; j < n; j++) /* transposed, for the outer products */
            gradient[j * n + k] =
                r->points->kernel->dot(row, r->columns.at + j * r->length, r->length);
    }
    memset(vectors, 0, n * n * sizeof *vectors);
    ctrf_add_outer_products(vectors, gradient, n, n);
    CTRF_TRY(decompose(vectors, n, error));
    if (!(values[0] > LEAST_EIGENVALUE * LEAST_EIGENVALUE * values[n - 1]))
        return CTRF_OK;
    memset(r->rotation.at, 0, n * n * sizeof(double));
    for (size_t e = 0; e < n; e++) {
        for (size_t j = 0; j < n; j++) {
            double part = 0;
            for (size_t k = 0; k < n; k++)
                part += vectors[e * n + k] * gradient[j * n + k];
            part /= sqrt(values[e]);
            for (size_t k = 0; k < n; k++)
                r->rotation.at[k * n + j] += vectors[e * n + k] * part;
        }
    }
    return CTRF_OK;
}

static ctrf_status_t find(rotator *r, ctrf_floats *loadings, ctrf_pool *pool, ctrf_error_t *error) {
    const ctrf_points *points = r->points;
    CTRF_TRY(CTRF_RESIZE(r->axes, r->count * points->width, error));
    CTRF_TRY(ctrf_whitening_axes(points, r->axes.at, &r->count, error));
    size_t n = r->count;
    CTRF_TRY(ctrf_project(points, r->axes.at, n, n, &r->scores, error));
    CTRF_TRY(CTRF_ZEROED(r->columns, n * r->length, error));
    CTRF_TRY(CTRF_RESIZE(r->rotated, n * r->length, error));
    CTRF_TRY(CTRF_ZEROED(r->rotation, n * n, error));
    CTRF_TRY(CTRF_RESIZE(r->gradient, n * n, error));
    CTRF_TRY(CTRF_RESIZE(r->scratch, n * (n + 4), error));
    CTRF_TRY(CTRF_RESIZE(r->order, n, error));
    CTRF_TRY(CTRF_RESIZE(r->factors, n, error));
    CTRF_TRY(CTRF_RESIZE(*loadings, points->count * n, error));
    start(r);
    rotate(r);
    for (size_t iteration = 0; n && iteration < ITERATIONS; iteration++) {
        CTRF_TRY(improve(r, error));
        rotate(r);
        CTRF_TRY(ctrf_pool_report(pool, error));
    }
    for (size_t i = 0; i < points->count; i++)
        for (size_t k = 0; k < n; k++)
            loadings->at[i * n + k] = r->rotated.at[k * r->length + i];
    return CTRF_OK;
}

ctrf_status_t ctrf_find_spikes(const ctrf_points *points, size_t *count, ctrf_floats *loadings,
                               ctrf_pool *pool, ctrf_error_t *error) {
    rotator r = {.points = points, .count = *count, .length = ctrf_padded_width(points->count)};
    ctrf_status_t status = find(&r, loadings, pool, error);
    *count = r.count;
    CTRF_FREE_ALL(r.axes.at, r.scores.at, r.columns.at, r.rotated.at, r.rotation.at, r.gradient.at,
                  r.scratch.at, r.order.at, r.factors.at);
    return status;
}

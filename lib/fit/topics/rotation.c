#include "fit/topics/rotation.h"

#include "math/dense.h"

#include <float.h>
#include <math.h>

enum { MOST_ITERATIONS = 40, MOST_POLAR_STEPS = 30 };
/* An iteration that moves no entry of the rotation by more than this is the last. */
static const float SETTLED = 1e-3F;
/* Of the largest eigenvalue: a component below this is rounding error. */
static const double LEAST_EIGENVALUE = 1e-6;

ctrf_status_t ctrf_whitening_axes(const ctrf_points *points, float *axes, size_t *count,
                                  ctrf_error_t *error) {
    size_t n = points->width;
    double *matrix, total = 0;
    CTRF_TRY(CTRF_NEW(matrix, n * (n + 4 + points->count), error));
    double *values = matrix + n * n, *scaled = values + 4 * n;
    double *mean = values; /* until the decomposition */
    for (size_t i = 0; i < points->count; i++) {
        total += points->weights[i];
        for (size_t j = 0; j < n; j++)
            mean[j] += (double)points->weights[i] * points->rows[i * n + j];
    }
    for (size_t i = 0; total > 0 && i < points->count; i++) {
        double root = sqrt((double)points->weights[i]);
        for (size_t j = 0; j < n; j++)
            scaled[i * n + j] = root * (points->rows[i * n + j] - mean[j] / total);
    }
    ctrf_add_outer_products(matrix, scaled, points->count, n);
    ctrf_status_t status =
        ctrf_eigen(matrix, n, values, values + n)
            ? CTRF_OK
            : CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the word vectors have no components");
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
    size_t count, width; /* the components, and that padded */
    size_t length;       /* the points, padded */
    ctrf_floats scores;
    ctrf_floats columns, rotated;                /* a row over the points for each component */
    ctrf_floats rotation, next, cubed, products; /* square, but for the last, which is a row */
    ctrf_ids order;                              /* 0, 1, 2 and so on */
} rotator;

/* K groups of points span only K - 1 dimensions about their mean, so the last component is a
 * constant. The sign of the others is arbitrary, and each starts with its longer tail positive. */
static void start(rotator *r) {
    const float *weights = r->points->weights;
    size_t points = r->points->count, last = r->count - 1;
    for (size_t k = 0; k <= last; k++) {
        float *column = r->columns.at + k * r->length;
        double mean = 0, total = DBL_MIN, skew = 0;
        for (size_t i = 0; k < last && i < points; i++) {
            mean += (double)weights[i] * r->scores.at[i * last + k];
            total += weights[i];
        }
        for (size_t i = 0; i < points; i++) {
            column[i] = k < last ? r->scores.at[i * last + k] - (float)(mean / total) : 1;
            skew += weights[i] * column[i] * column[i] * column[i];
        }
        r->rotation.at[k * r->width + k] = skew < 0 ? -1 : 1;
        r->order.at[k] = (uint32_t)k;
    }
}

/* Leaves in `rotated` the squared positive parts. */
static void rotate(rotator *r) {
    memset(r->rotated.at, 0, r->rotated.size * sizeof(float));
    for (size_t k = 0; k < r->count; k++)
        r->points->kernel->mix_rows(r->rotated.at + k * r->length, r->columns.at, r->order.at,
                                    r->rotation.at + k * r->width, r->count, r->length);
    for (size_t i = 0; i < r->rotated.size; i++)
        r->rotated.at[i] *= CTRF_MAX(r->rotated.at[i], 0);
}

/* Replaces `next` by the rotation nearest to it, by the Newton-Schulz iteration X += (X - X X'X)
 * / 2. It is too small and too frequent a job for OpenBLAS, which would wake its threads each time.
 */
static void make_orthogonal(rotator *r) {
    const ctrf_kernel *kernel = r->points->kernel;
    size_t n = r->count, width = r->width, size = n * width;
    float *x = r->next.at, scale = 1 / sqrtf(kernel->dot(x, x, size) + FLT_MIN);
    for (size_t i = 0; i < size; i++)
        x[i] *= scale;
    for (size_t step = 0; step < MOST_POLAR_STEPS && kernel->dot(x, x, size) < (float)n - SETTLED;
         step++) {
        memset(r->cubed.at, 0, size * sizeof(float));
        for (size_t k = 0; k < n; k++) {
            for (size_t j = 0; j < n; j++)
                r->products.at[j] =
                    (float)(j == k) - kernel->dot(x + k * width, x + j * width, width);
            kernel->mix_rows(r->cubed.at + k * width, x, r->order.at, r->products.at, n, width);
        }
        kernel->add_scaled(x, 0.5F, r->cubed.at, size);
    }
}

/* Takes the rotation nearest to the criterion's gradient, and returns how far that moved it. */
static float improve(rotator *r) {
    for (size_t k = 0; k < r->count; k++) {
        float *row = r->rotated.at + k * r->length;
        for (size_t i = 0; i < r->points->count; i++)
            row[i] *= r->points->weights[i];
        for (size_t j = 0; j < r->count; j++)
            r->next.at[k * r->width + j] =
                r->points->kernel->dot(row, r->columns.at + j * r->length, r->length);
    }
    make_orthogonal(r);
    float moved = 0;
    for (size_t i = 0; i < r->next.size; i++) {
        moved = CTRF_MAX(moved, fabsf(r->next.at[i] - r->rotation.at[i]));
        r->rotation.at[i] = r->next.at[i];
    }
    return moved;
}

static ctrf_status_t find(rotator *r, const float *axes, ctrf_floats *loadings,
                          ctrf_error_t *error) {
    const ctrf_points *points = r->points;
    size_t n = r->count;
    CTRF_TRY(ctrf_project(points, axes, n - 1, n - 1, &r->scores, error));
    CTRF_TRY(CTRF_ZEROED(r->columns, n * r->length, error));
    CTRF_TRY(CTRF_RESIZE(r->rotated, n * r->length, error));
    r->width = ctrf_padded_width(n);
    CTRF_TRY(CTRF_ZEROED(r->rotation, n * r->width, error));
    CTRF_TRY(CTRF_ZEROED(r->next, n * r->width, error));
    CTRF_TRY(CTRF_RESIZE(r->cubed, n * r->width, error));
    CTRF_TRY(CTRF_RESIZE(r->products, n, error));
    CTRF_TRY(CTRF_RESIZE(r->order, n, error));
    CTRF_TRY(CTRF_RESIZE(*loadings, points->count * n, error));
    start(r);
    rotate(r);
    float moved = 1;
    for (size_t iteration = 0; iteration < MOST_ITERATIONS && moved > SETTLED; iteration++) {
        moved = improve(r);
        rotate(r);
    }
    for (size_t i = 0; i < points->count; i++)
        for (size_t k = 0; k < n; k++)
            loadings->at[i * n + k] = r->rotated.at[k * r->length + i];
    return CTRF_OK;
}

ctrf_status_t ctrf_find_spikes(const ctrf_points *points, const float *axes, size_t count,
                               ctrf_floats *loadings, ctrf_error_t *error) {
    rotator r = {.points = points, .count = count, .length = ctrf_padded_width(points->count)};
    ctrf_status_t status = find(&r, axes, loadings, error);
    CTRF_FREE_ALL(r.scores.at, r.columns.at, r.rotated.at, r.rotation.at, r.next.at, r.cubed.at,
                  r.order.at, r.products.at);
    return status;
}

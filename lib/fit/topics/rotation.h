/* The directions along which weighted points form spikes: their principal components, whitened, and
 * rotated to the greatest sum of cubed positive parts. This is varimax with a one-sided criterion.
 * Unlike k-means it needs no random start, and a small change in the points moves it little. */
#ifndef CTRF_FIT_TOPICS_ROTATION_H
#define CTRF_FIT_TOPICS_ROTATION_H

#include "base/pool.h"
#include "kernel/kernel.h"

typedef struct {
    const ctrf_kernel *kernel;
    size_t count, width; /* the width is in whole vectors of the kernel */
    const float *rows, *weights;
} ctrf_points;

/* Writes up to `*count` rows, the strongest first, each of length one over its deviation. Lowers
 * `*count` if the points span fewer dimensions. It calls OpenBLAS, so no worker may call it. */
ctrf_status_t ctrf_whitening_axes(const ctrf_points *points, float *axes, size_t *count,
                                  ctrf_error_t *error);

/* Fills `scores` with each point's products with `count` rows, in rows of `stride`. */
ctrf_status_t ctrf_project(const ctrf_points *points, const float *axes, size_t count,
                           size_t stride, ctrf_floats *scores, ctrf_error_t *error);

/* From `count` - 1 whitening axes, fills `loadings` with points by `count` values: the square of
 * how far each lies out along each spike. */
ctrf_status_t ctrf_find_spikes(const ctrf_points *points, const float *axes, size_t count,
                               ctrf_floats *loadings, ctrf_error_t *error);

/* The least row width, in every kernel, that holds `count` values. */
static inline size_t ctrf_padded_width(size_t count) {
    enum { WIDEST_LANES = 16 };
    return ctrf_task_count(count, WIDEST_LANES) * WIDEST_LANES;
}

#endif

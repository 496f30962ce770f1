/* The distribution of a response's or a feature's values in a form that adds up over batches and
 * ranks. */
#ifndef CTRF_FIT_DATA_MOMENTS_H
#define CTRF_FIT_DATA_MOMENTS_H

#include "model/histogram.h"

#include <stdbool.h>

typedef struct {
    double count, mean, squares; /* the last is the sum of squared deviations */
    double low, high;
    double graded; /* values other than 0 and 1 */
} ctrf_moments;

enum { CTRF_SAMPLE_SLOTS = 256 };

/* Moments, and a random sample by which to tell outliers. All zeros is empty. */
typedef struct {
    ctrf_moments moments;
    uint16_t priorities[CTRF_SAMPLE_SLOTS]; /* each slot keeps the value with the highest */
    float sample[CTRF_SAMPLE_SLOTS];
    ctrf_histogram histogram; /* only for a response, on the user's scale, or a class */
} ctrf_distribution;

void ctrf_moments_merge(ctrf_moments *sum, ctrf_moments part);
void ctrf_moments_add(ctrf_moments *sum, double value);

/* `ticket` is different for each value. */
void ctrf_distribution_sample(ctrf_distribution *distribution, double value, uint64_t ticket);
void ctrf_distribution_merge(ctrf_distribution *sum, const ctrf_distribution *part);

/* The moments; or, if some values lie far from all the rest, an estimate of what they would be
 * without those. One mistyped number would otherwise set the scale for everything. */
ctrf_moments ctrf_moments_without_outliers(const ctrf_distribution *distribution);

#endif

/* Intervals, shrinkage and tests for means of one number a review. */
#ifndef CTRF_SUMMARY_STATISTICS_H
#define CTRF_SUMMARY_STATISTICS_H

#include <stdbool.h>

/* The normal quantile of a 95% interval. */
#define CTRF_Z95 1.959963984540054

/* `size` numbers, of which `events` need not be 0. */
typedef struct {
    double size, events, sum, squares;
} ctrf_sample;

typedef struct {
    double low, high;
} ctrf_range;

static inline double ctrf_sample_mean(ctrf_sample sample) {
    return sample.sum / sample.size;
}

/* `one` and `sign` times `other`. */
ctrf_sample ctrf_sample_join(ctrf_sample one, ctrf_sample other, double sign);

/* About the sample's own mean, over its size. */
double ctrf_sample_variance(ctrf_sample sample);

/* 95% intervals of the mean: of zeros and ones; of numbers from -1 to 1; and of numbers that are
 * mostly 0. A small sample borrows its spread from `pooled`. */
ctrf_range ctrf_rate_interval(ctrf_sample sample);
ctrf_range ctrf_bounded_interval(ctrf_sample sample, ctrf_sample pooled);
ctrf_range ctrf_sparse_interval(ctrf_sample sample, ctrf_sample pooled);

/* Of one mean less another, from each one's own interval (Zou and Donner's MOVER). */
ctrf_range ctrf_difference_interval(double one, ctrf_range of_one, double other,
                                    ctrf_range of_other);

/* Sums over several samples, for a one-way analysis of variance. All zeros is empty. */
typedef struct {
    ctrf_sample pooled;
    double samples, squared_sizes, squared_sums;
} ctrf_anova;

void ctrf_anova_add(ctrf_anova *anova, ctrf_sample sample);

/* How many numbers at the pooled mean to add to each sample: the variance within samples over that
 * between their true means, by the method of moments. */
double ctrf_prior_size(const ctrf_anova *anova);

/* Whether the means differ, in a two-sided test at `level`: of zeros and ones, and of numbers
 * within `bounds`. */
bool ctrf_rates_differ(ctrf_sample one, ctrf_sample other, double level);
bool ctrf_means_differ(ctrf_sample one, ctrf_sample other, ctrf_range bounds, double level);

/* The chance of a standard normal value further from 0 than `z`. */
double ctrf_normal_tails(double z);

#endif

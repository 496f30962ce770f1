/* The distribution of a response's values, in bounded space. Histograms add up over batches, ranks
 * and updates, and the order of the values makes no difference. */
#ifndef CTRF_MODEL_HISTOGRAM_H
#define CTRF_MODEL_HISTOGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* Enough for each value of a scale from 0 to 10 in halves. */
enum { CTRF_HISTOGRAM_BINS = 21 };

/* Its lowest and highest value, and the number of documents in it. */
typedef struct {
    double low, high, count;
} ctrf_histogram_bin;

/* All zeros is empty. */
typedef struct {
    uint32_t size;
    /* While this is 0, each value has a bin. After that, values share one if they lie in the same
     * cell of a grid whose width doubles with each step. */
    uint32_t coarseness;
    ctrf_histogram_bin bins[CTRF_HISTOGRAM_BINS + 1]; /* ascending; the last is for adding */
} ctrf_histogram;

void ctrf_histogram_add(ctrf_histogram *histogram, double value);
void ctrf_histogram_merge(ctrf_histogram *sum, const ctrf_histogram *part);

/* Whether one that was read from a file can be shown and added to. */
bool ctrf_histogram_is_sound(const ctrf_histogram *histogram);

#endif

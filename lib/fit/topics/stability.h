/* How surely each subject would be found again. The subjects are found anew from halves of the
 * sample. Each is paired with one of those, the most alike first, by their shares of passages of
 * text; its stability is the mean squared correlation with its partners. */
#ifndef CTRF_FIT_TOPICS_STABILITY_H
#define CTRF_FIT_TOPICS_STABILITY_H

#include "fit/topics/subjects.h"

/* `whole` has `count` centres from the whole sample, and `axes` has `dimensions` rows that span its
 * points well enough. Writes `count` values from 0 to 1. */
ctrf_status_t ctrf_measure_stability(const ctrf_subjects *whole, size_t count, const float *axes,
                                     size_t dimensions, float *stabilities, ctrf_pool *pool,
                                     ctrf_error_t *error);

#endif

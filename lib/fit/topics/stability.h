/* How surely each subject would be found again. The subjects are found anew from halves of the
 * sample. Each is paired with one of those, the most alike first, by their shares of passages of
 * text; its stability is the mean squared correlation with its partners. */
#ifndef CTRF_FIT_TOPICS_STABILITY_H
#define CTRF_FIT_TOPICS_STABILITY_H

#include "fit/topics/subjects.h"

/* Fills `shares` with a standardised row over some passages for each of `count` subjects. */
ctrf_status_t ctrf_passage_shares(const ctrf_subjects *subjects, size_t count, ctrf_floats *shares,
                                  ctrf_error_t *error);

/* Pairs the subjects of the whole sample with those of a half, by their shares, and writes each
 * one's squared correlation with its partner. */
ctrf_status_t ctrf_pair_subjects(const ctrf_kernel *kernel, const float *whole, const float *half,
                                 size_t count, float *likenesses, ctrf_error_t *error);

#endif

/* The training documents' responses or classes, and the losses that a fit can put on them. */
#ifndef CTRF_FIT_DATA_TARGETS_H
#define CTRF_FIT_DATA_TARGETS_H

#include "base/memory.h"
#include "math/dual.h"

typedef struct {
    int32_t task, method;
    size_t outputs;
    size_t width;         /* values for each document: the responses, or one class number */
    size_t labelled;      /* on all ranks: the documents with the rarest response, or a label */
    size_t most_labelled; /* and those with the commonest */
    double epsilon;
    ctrf_floats values;  /* standardised responses, or a class number; NaN if missing */
    ctrf_floats weights; /* for each document; their mean over all ranks is 1 */
    ctrf_floats ends;    /* the lowest and highest of each standardised response */
} ctrf_targets;

/* A standardised response, or 1 for the document's class and -1 for the others; NaN if missing. */
static inline double ctrf_target(const ctrf_targets *targets, size_t document, size_t output) {
    if (targets->task == CTRF_TASK_REGRESSION)
        return targets->values.at[document * targets->width + output];
    float label = targets->values.at[document];
    return __builtin_isnan(label) ? label : label == (float)output ? 1 : -1;
}

/* A document's mean standardised response; NaN if it has none, and for classes. */
float ctrf_mean_target(const ctrf_targets *targets, size_t document);

/* A standardised response as a probability, for the cross-entropy. */
double ctrf_place_in_range(const float ends[2], double target);

#endif

/* Linear or logistic regression on a few predictors, by iteratively reweighted least squares. */
#ifndef CTRF_MATH_REGRESSION_H
#define CTRF_MATH_REGRESSION_H

#include "base/memory.h"

enum { CTRF_MOST_PREDICTORS = 4 };

typedef struct {
    float predictors[CTRF_MOST_PREDICTORS];
    float target; /* under the logistic link, from 0 to 1 */
    float weight;
} ctrf_case;

typedef struct {
    bool logistic;
    double ridge; /* above 0: a pull of each standardised slope towards 0, in cases */
    size_t count;
    ctrf_case (*get)(const void *context, size_t number); /* of weight 0 if there is none */
    const void *context;
} ctrf_regression;

/* All 0 for a predictor that is not used, or does not vary. */
typedef struct {
    double intercept;
    double slopes[CTRF_MOST_PREDICTORS];
    double z[CTRF_MOST_PREDICTORS]; /* how many standard errors each slope is from 0 */
    double means[CTRF_MOST_PREDICTORS], deviations[CTRF_MOST_PREDICTORS];
} ctrf_coefficients;

/* `used` has a bit for each predictor that takes part. */
ctrf_coefficients ctrf_regress(const ctrf_regression *problem, uint32_t used);

#endif

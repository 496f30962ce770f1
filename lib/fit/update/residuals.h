/* What an update's weights are fitted to: one Newton step from the base model's own predictions.
 *
 * A full fit puts its loss on the solver's scores, and calibrates them afterwards. An update keeps
 * that calibration, so it must not fit the same loss again: it would mend errors that the link has
 * mended already, and the link would then overshoot. */
#ifndef CTRF_FIT_UPDATE_RESIDUALS_H
#define CTRF_FIT_UPDATE_RESIDUALS_H

#include "fit/data/training_set.h"
#include "model/model.h"

/* A document's squared loss in one output: cost * (score - target)^2 / 2, in the solver's units. */
typedef struct {
    float target, cost;
} ctrf_working_response;

typedef CTRF_VECTOR(ctrf_working_response) ctrf_working_responses;

/* The cost of a typical document: the more of the response that the base model explains, the more
 * a new document is believed. */
double ctrf_typical_cost(const ctrf_model_t *base);

/* Fills `working`, outputs by documents, from this rank's rows of the base model's trial. */
ctrf_status_t ctrf_find_working_responses(const ctrf_training_set *set, const ctrf_model_t *base,
                                          const float *rows, ctrf_working_responses *working,
                                          ctrf_error_t *error);

#endif

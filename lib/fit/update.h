/* An update is a warm start that learns from new documents alone, and keeps what its starting model
 * knew of the earlier ones. It runs the same stages as any fit; these are the parts that differ. */
#ifndef CTRF_FIT_UPDATE_H
#define CTRF_FIT_UPDATE_H

#include "fit/design.h"
#include "fit/survey.h"

/* How many documents, at the front of the corpus, may be the starting model's own. */
size_t ctrf_update_candidates(const ctrf_fit *fit);

/* After a survey that skipped those: whether they were, and the rest can be added to the model. */
bool ctrf_update_follows(const ctrf_fit *fit, const ctrf_survey *survey);

/* After the last survey: sets the fit's `base` and `earlier` if it is an update. */
ctrf_status_t ctrf_update_decide(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error);

/* The key of a setting that gives the starting model's weights another meaning, or NULL. */
const char *ctrf_changed_setting(const ctrf_fit *fit);

/* The rest, in fit/inherit.c, take over the parts of the base model. */

ctrf_status_t ctrf_inherit_features(ctrf_fit *fit, ctrf_error_t *error);
ctrf_status_t ctrf_inherit_outputs(ctrf_fit *fit, ctrf_error_t *error);

/* How often the base model has seen one of its words, at the least. */
uint64_t ctrf_inherited_count(const ctrf_model_t *base, size_t word);
ctrf_status_t ctrf_inherit_counts(const ctrf_fit *fit, ctrf_tally *words, ctrf_error_t *error);

/* Fills the readout's rows of words, and adds at most `room` pairs with their rows. */
ctrf_status_t ctrf_inherit_terms(ctrf_fit *fit, ctrf_error_t *error);
ctrf_status_t ctrf_inherit_pairs(ctrf_fit *fit, size_t room, ctrf_error_t *error);

/* Starts every fold at the inherited weights, and stiffens those that many documents have set. */
ctrf_status_t ctrf_inherit_weights(ctrf_design *design, ctrf_error_t *error);

#endif

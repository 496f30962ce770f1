/* What is known of words before a fit: the polarity lexicon, and the user's prior model. */
#ifndef CTRF_FIT_READOUT_PRIORS_H
#define CTRF_FIT_READOUT_PRIORS_H

#include "model/word_signs.h"

/* All zeros is empty. */
typedef struct {
    ctrf_lexicon lexicon; /* without words, if it does not suit the documents */
    bool builtin;         /* the built-in grades and vectors suit them, and are wanted */
    ctrf_strings graded;
    ctrf_floats grades;
    const ctrf_model_t *model; /* or NULL */
} ctrf_priors;

const char *ctrf_builtin_grades(void);

/* `*priors` must be freed even after a failure. `model` has chosen its own words, and is given
 * those of the priors too, so that words which training never saw can count. */
ctrf_status_t ctrf_priors_create(ctrf_model_t *model, const ctrf_model_t *prior,
                                 ctrf_priors **priors, ctrf_error_t *error);
void ctrf_priors_free(ctrf_priors *priors);

/* How strongly the lexicon takes a word to raise a rating: from -2 to 2. */
float ctrf_prior_grade(const ctrf_priors *priors, const char *word, size_t length);

#endif

/* The first pass of a fit: counting words, and summing up features and responses. */
#ifndef CTRF_FIT_SURVEY_H
#define CTRF_FIT_SURVEY_H

#include "corpus/tally.h"
#include "fit/fit.h"
#include "fit/moments.h"

/* A word's counters: its occurrences, and those before punctuation or the end of a sentence. */
enum { CTRF_OCCURRENCES, CTRF_CLOSINGS, CTRF_WORD_COUNTERS };

/* The readout knows the words that occur this often. */
enum { CTRF_READOUT_MIN_COUNT = 2 };

/* A summary for each of some names. All zeros is empty. */
typedef struct {
    ctrf_strings names;
    CTRF_VECTOR(ctrf_summary) summaries;
} ctrf_ledger;

typedef struct {
    ctrf_tally words;
    ctrf_ledger features; /* each name follows a digit for its kind */
    ctrf_ledger responses, labels;
} ctrf_survey;

ctrf_status_t ctrf_check_outputs(const ctrf_survey *survey, ctrf_error_t *error);

/* From the survey of all ranks to the model. Words come last, since they depend on the readout. */
ctrf_status_t ctrf_choose_features(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error);
ctrf_status_t ctrf_choose_outputs(ctrf_fit *fit, const ctrf_survey *survey, ctrf_error_t *error);
ctrf_status_t ctrf_choose_words(ctrf_fit *fit, const ctrf_tally *words, ctrf_error_t *error);

#endif

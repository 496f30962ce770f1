/* The sufficient statistics of EM, and the M-step. Those of a batch add up over threads and ranks,
 * and are then blended into running ones (stepwise EM: Liang and Klein, NAACL 2009). */
#ifndef CTRF_FIT_STATISTICS_H
#define CTRF_FIT_STATISTICS_H

#include "fit/fit.h"

/* How one feature's Gaussian is learned. */
typedef struct {
    double mean, variance; /* where it starts, and what it is drawn back to */
    double reach;          /* how far from there the mean may go */
    double most_variance;
    bool correlated;
    bool hurried;  /* its sums forget earlier batches faster than the rest do */
    size_t offset; /* in the sums: documents, K weights, K squares, then any K by K products */
} ctrf_rule;

/* The sums begin with the number of words. */
enum { CTRF_SUM_WORDS, CTRF_SUM_FEATURES };

typedef struct {
    ctrf_fit *fit;
    ctrf_topics *topics;
    CTRF_VECTOR(ctrf_rule) rules;
    ctrf_ids pinned; /* pairs of a seed word and its topic */
    double words;    /* in all training documents */

    /* Running, and scaled to the whole corpus. */
    ctrf_floats counts; /* words by K */
    ctrf_doubles sums;

    /* Of the batch. */
    bool sharpening;
    float unit; /* what one word counts for in the workers' integer counts */
    CTRF_VECTOR(int32_t) worker_counts;
    ctrf_floats batch_counts;
    CTRF_VECTOR(ctrf_floats)
    weights; /* for each task: entries of a feature's number and 2 K addends */
    ctrf_doubles batch_sums, rows, matrix, totals;
    float keep, add;
} ctrf_statistics;

void ctrf_statistics_free(ctrf_statistics *statistics);

/* Sizes everything for `topics`, whose tables must exist, and for the rules. */
ctrf_status_t ctrf_statistics_open(ctrf_statistics *statistics, ctrf_error_t *error);

/* Opens a batch of this many tasks and words on this rank. */
ctrf_status_t ctrf_statistics_begin(ctrf_statistics *statistics, size_t tasks, size_t words,
                                    bool sharpening, ctrf_error_t *error);

/* Adds the document whose posterior the worker holds. */
ctrf_status_t ctrf_statistics_add(ctrf_statistics *statistics, const ctrf_record *record,
                                  size_t task, size_t worker, ctrf_error_t *error);

/* For sharpening: adds only what `tilt` changes in the document's counts. That is the gradient of
 * the response's loss in the logarithms of the word probabilities, and in the features' means. */
ctrf_status_t ctrf_statistics_add_pull(ctrf_statistics *statistics, const ctrf_record *record,
                                       size_t task, size_t worker, const float *tilt,
                                       ctrf_error_t *error);

/* The one reduce step: sums the batch over threads and ranks. */
ctrf_status_t ctrf_statistics_reduce(ctrf_statistics *statistics, ctrf_error_t *error);

/* The batch takes the share `rate` of the running statistics, and the parameters follow. */
ctrf_status_t ctrf_statistics_blend(ctrf_statistics *statistics, double rate, ctrf_error_t *error);

/* Or, if it holds pulls, the parameters take a step along them. */
ctrf_status_t ctrf_statistics_sharpen(ctrf_statistics *statistics, double rate,
                                      ctrf_error_t *error);

/* The parameters from the running statistics alone. */
ctrf_status_t ctrf_maximise_words(ctrf_statistics *statistics, ctrf_error_t *error);
ctrf_status_t ctrf_maximise_priors(ctrf_statistics *statistics, ctrf_error_t *error);

/* Sets the rules, from a sample of the documents. */
ctrf_status_t ctrf_set_rules(ctrf_statistics *statistics, ctrf_error_t *error);

/* Adds to the counts a first guess at the topics of the commonest words. */
ctrf_status_t ctrf_count_by_context(ctrf_statistics *statistics, size_t held_out,
                                    ctrf_error_t *error);

/* Sets the running statistics before the first batch, from the documents after the first
 * `held_out`, or from the starting model. */
ctrf_status_t ctrf_start_statistics(ctrf_statistics *statistics, size_t held_out,
                                    ctrf_error_t *error);

#endif

/* The sufficient statistics of EM. Those of a batch add up over threads and ranks,
 * and are then blended into running ones (stepwise EM: Liang and Klein, NAACL 2009). */
#ifndef CTRF_FIT_TOPICS_STATISTICS_H
#define CTRF_FIT_TOPICS_STATISTICS_H

#include "fit/topics/hyperpriors.h"

/* The sums begin with the number of words. */
enum { CTRF_SUM_WORDS, CTRF_SUM_FEATURES };

typedef struct {
    const ctrf_training_set *set;
    ctrf_topics *topics;
    const ctrf_topics *settled; /* if not NULL, the priors of its features are kept as they are */
    CTRF_VECTOR(ctrf_hyperprior) hyperpriors;
    double words; /* in all training documents */

    /* Words by K: the shares of the free topics that each word is drawn back to; or empty. */
    ctrf_floats anchors;

    /* Running, and scaled to the whole corpus. */
    ctrf_floats counts; /* words by K */
    ctrf_doubles sums;

    /* Of the batch. */
    bool sharpening;
    float unit; /* what one word counts for in the workers' integer counts */
    CTRF_VECTOR(int32_t) worker_counts;
    ctrf_floats batch_counts;
    /* For each task: entries of a feature's number and 2 K addends. */
    CTRF_VECTOR(ctrf_floats) weights;
    ctrf_doubles batch_sums, rows;

    ctrf_doubles matrix, totals; /* the M-step's scratch */
} ctrf_statistics;

void ctrf_statistics_free(ctrf_statistics *statistics);

/* Sizes everything for `topics`, whose tables must exist, and chooses the hyperpriors. */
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

/* Work on the counts is divided by words. */
size_t ctrf_words_per_task(const ctrf_topics *topics);
size_t ctrf_word_tasks(const ctrf_topics *topics);

#endif

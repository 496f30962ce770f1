/* The steps of EM, for every method, in memory or not, on one rank or many.
 *
 * A round takes the next stretch of training documents in a few batches, with an M-step after each.
 */
#ifndef CTRF_FIT_TOPICS_EM_H
#define CTRF_FIT_TOPICS_EM_H

#include "fit/topics/statistics.h"
#include "fit/topics/supervision.h"

enum { CTRF_ROUND_DOCUMENTS = 8192 };

typedef enum { CTRF_EM_SCORING, CTRF_EM_LEARNING, CTRF_EM_SHARPENING } ctrf_em_purpose;

typedef struct {
    const ctrf_training_set *set;
    ctrf_statistics statistics;
    ctrf_supervision supervision;
    size_t cursor; /* the next document to train on */

    /* Each document's last variables, as the start of its next visit; empty for a large corpus,
     * whose documents are hardly ever seen twice. */
    ctrf_floats cache;
    ctrf_flags cached;
    size_t cache_width;
    bool settled; /* the topics hardly move any more */
    bool as_new;  /* documents are inferred as a finished model would infer them */

    /* Of the documents in hand. */
    ctrf_ids documents;
    ctrf_floats shares;
    ctrf_doubles objectives;
    size_t first, count, each; /* the batch among them */
    ctrf_em_purpose purpose;
} ctrf_em;

/* Sizes `topics`. One of the calls in start.h must follow; free `em` also after a failure. */
ctrf_status_t ctrf_em_open(ctrf_em *em, const ctrf_training_set *set,
                           const ctrf_named_topics *named, size_t count, ctrf_topics *topics,
                           ctrf_error_t *error);
void ctrf_em_free(ctrf_em *em);

/* For a run of several rounds: keeps each document's variables, if there is room. */
ctrf_status_t ctrf_em_keep_visits(ctrf_em *em, ctrf_error_t *error);

/* `pace` is the sum of the round's rates. */
ctrf_status_t ctrf_em_train(ctrf_em *em, ctrf_em_purpose purpose, double pace, ctrf_error_t *error);

/* Leaves the held-out documents in hand, and sets their objective for each word. A corpus too small
 * to hold any out is scored on itself. */
ctrf_status_t ctrf_em_score(ctrf_em *em, double *objective, ctrf_error_t *error);

/* Leaves up to `most` documents in hand, with the shares that scoring gives them. */
ctrf_status_t ctrf_em_infer_as_new(ctrf_em *em, size_t most, ctrf_error_t *error);

/* Averages up to `most` documents into the statistics, the held-out ones too, though without their
 * responses. Each batch weighs `weight` and the statistics so far weigh `earlier`; see the next. */
ctrf_status_t ctrf_em_average(ctrf_em *em, size_t most, double earlier, double weight,
                              ctrf_error_t *error);
size_t ctrf_em_averaging_batches(const ctrf_em *em, size_t most);

static inline ctrf_sample ctrf_em_in_hand(const ctrf_em *em) {
    return (ctrf_sample){em->documents.at, em->shares.at, em->documents.size};
}

#endif

/* What the stages of a fit read: this rank's documents in the model's numbers, shuffled, with their
 * targets; and the threads and ranks to work with. */
#ifndef CTRF_FIT_DATA_TRAINING_SET_H
#define CTRF_FIT_DATA_TRAINING_SET_H

#include "base/pool.h"
#include "base/store.h"
#include "fit/data/targets.h"
#include "infer/posterior.h"

/* Nothing is held out of EM in a corpus smaller than this. */
enum { CTRF_FEWEST_TO_HOLD_OUT = 40 };

/* One thread's scratch for reading documents, on cache lines of its own. */
typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_bytes record;
    ctrf_posterior posterior;
} ctrf_worker;

typedef struct {
    ctrf_pool *pool;
    ctrf_cluster *cluster;
    ctrf_store *store;
    ctrf_worker *workers;

    const ctrf_settings *settings; /* those that the model keeps */
    const ctrf_pipeline *pipeline;
    const ctrf_vocabulary *vocabulary;

    size_t documents;     /* on this rank */
    size_t all_documents; /* on all ranks */
    size_t mean_tokens;   /* in a document */
    size_t held_out;      /* on this rank: the documents, at the front, that EM stops by */
    size_t all_held_out;

    /* For each document. */
    CTRF_VECTOR(ctrf_place) records;
    ctrf_ids sites;
    ctrf_targets targets;
} ctrf_training_set;

void ctrf_training_set_free(ctrf_training_set *set);

/* The record lasts until the worker's next fetch. */
ctrf_status_t ctrf_fetch(const ctrf_training_set *set, size_t document, size_t worker,
                         ctrf_record *record, ctrf_error_t *error);

/* Fetches a document, and leaves in the worker the posterior that ctrf_infer would find. */
ctrf_status_t ctrf_fetch_and_infer(const ctrf_training_set *set, const ctrf_topics *topics,
                                   size_t document, size_t worker, ctrf_record *record,
                                   ctrf_error_t *error);

/* This rank's part of `count` documents of the whole fit. */
size_t ctrf_rank_share(const ctrf_training_set *set, size_t count);

ctrf_status_t ctrf_average_over_ranks(ctrf_cluster *cluster, ctrf_floats *values,
                                      ctrf_error_t *error);

/* Whether the responses shape the topics. */
static inline bool ctrf_has_feedback(const ctrf_training_set *set) {
    return set->targets.width && set->settings->feedback > 0;
}

#endif

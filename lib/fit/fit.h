/* What the stages of one fit share. In order, they survey the documents, encode them into a store,
 * learn the topics by EM, and learn the readout. */
#ifndef CTRF_FIT_FIT_H
#define CTRF_FIT_FIT_H

#include "base/pool.h"
#include "base/store.h"
#include "infer/explain.h"
#include "math/dual.h"

/* One thread's scratch, on cache lines of its own. */
typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_encoder encoder;
    ctrf_posterior posterior;
    ctrf_explainer explainer;
    ctrf_bytes fetched, written;
} ctrf_worker;

typedef struct {
    uint64_t lot;
    size_t document;
} ctrf_lot;

typedef struct {
    const ctrf_options_t *options; /* as the caller gave them */
    const ctrf_settings *settings; /* the model's: those, or else the starting model's */
    bool margin;
    ctrf_model_t *model;
    ctrf_pool pool;
    ctrf_cluster cluster;
    ctrf_store store;
    ctrf_worker *workers;

    size_t documents;     /* on this rank */
    size_t all_documents; /* on all ranks */
    uint64_t digest;      /* of the last pass's documents, in any order */
    size_t mean_tokens;   /* in a document */
    size_t labelled;      /* on all ranks: the documents with the rarest response, or a label */
    size_t witnesses;     /* and those with the commonest */
    size_t held_out;      /* on this rank: the documents, at the front, that EM stops by */
    double checkpoint_due;
    size_t responses; /* targets for each document: the responses, or one class number */

    /* In an update, the documents above are the new ones alone. */
    const ctrf_model_t *base; /* the model that they are added to; otherwise NULL */
    size_t earlier;           /* its documents */
    size_t skipped;           /* those, if the corpus begins with them */
    uint64_t skipped_digest;

    CTRF_VECTOR(ctrf_lot) lots; /* to order the documents by */

    /* By a document's place in that order. */
    CTRF_VECTOR(ctrf_place) records;
    ctrf_ids sites;
    ctrf_floats targets;     /* standardised responses, or a class number; NaN if missing */
    ctrf_floats target_ends; /* the lowest and highest of each response */
} ctrf_fit;

/* Visits documents `first` up to `end` of `batch`; the first is number `number` of those that
 * are not skipped. */
typedef ctrf_status_t (*ctrf_visit_fn)(void *context, const ctrf_corpus_t *batch, size_t first,
                                       size_t end, size_t number, ctrf_error_t *error);

/* No visit crosses a multiple of this, so that work done there falls at the same document however
 * a source cuts its batches. */
enum { CTRF_WINDOW = 8192 };

/* EM holds nothing out of a corpus smaller than this. */
enum { CTRF_FEWEST_TO_HOLD_OUT = 40 };

/* One pass over a corpus, held or streamed. */
ctrf_status_t ctrf_fit_pass(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_visit_fn visit,
                            void *context, ctrf_error_t *error);

/* The first pass: sets the model's vocabulary, features and outputs. */
ctrf_status_t ctrf_fit_survey(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error);

ctrf_lot ctrf_fit_draw_lot(const ctrf_fit *fit, const ctrf_site *sites, size_t count,
                           size_t number);

/* Puts the documents into the order of their lots. */
ctrf_status_t ctrf_fit_order(ctrf_fit *fit, ctrf_error_t *error);

/* The second and last: fills the records and targets. */
ctrf_status_t ctrf_fit_encode(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error);

/* The record lasts until the worker's next fetch. */
ctrf_status_t ctrf_fit_fetch(ctrf_fit *fit, size_t document, size_t worker, ctrf_record *record,
                             ctrf_error_t *error);

/* The documents in one task: about a millisecond's work, and a function of the data alone. */
size_t ctrf_fit_task_size(const ctrf_fit *fit);

/* A document's mean standardised response; NaN if it has none, and for classes. */
float ctrf_fit_tone(const ctrf_fit *fit, size_t document);

/* This rank's part of `count` documents of the whole fit. */
size_t ctrf_fit_share(const ctrf_fit *fit, size_t count);

/* A standardised response as a probability, for the logistic loss. */
double ctrf_place_in_range(const float ends[2], double target);

/* What a document's score in an output should be, under the fit's method. With `bounded`, a
 * response at either end of its range may be overshot. */
ctrf_goal ctrf_fit_goal(const ctrf_fit *fit, size_t document, size_t output, bool bounded);

/* Replaces the values by their mean over the ranks. */
ctrf_status_t ctrf_fit_average(ctrf_fit *fit, ctrf_floats *values, ctrf_error_t *error);

static inline bool ctrf_fit_is_steered(const ctrf_fit *fit) {
    return fit->responses && fit->settings->feedback > 0;
}

/* One run of EM. */
typedef struct {
    double from, to;   /* its share of the whole fit, for progress reports */
    size_t rounds;     /* done so far, those before a checkpoint included */
    double objective;  /* held out, for each word */
    double completion; /* likewise; only while the number of topics is being chosen */
    int32_t stop_reason;
} ctrf_course;

ctrf_status_t ctrf_run_em(ctrf_fit *fit, size_t count, ctrf_topics *topics, ctrf_course *course,
                          ctrf_error_t *error);

/* Runs EM with several numbers of topics, and leaves the best in the model. */
ctrf_status_t ctrf_choose_topic_count(ctrf_fit *fit, ctrf_course *course, ctrf_error_t *error);

/* The held-out documents' log-likelihood for each word, by document completion. */
ctrf_status_t ctrf_fit_completion(ctrf_fit *fit, const ctrf_topics *topics, double *score,
                                  ctrf_error_t *error);

/* Adds a sentence to the model's warning. */
ctrf_status_t ctrf_fit_warn(ctrf_fit *fit, ctrf_error_t *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Saves the topics so far, if a checkpoint is wanted and due. */
ctrf_status_t ctrf_fit_checkpoint(ctrf_fit *fit, const ctrf_topics *topics,
                                  const ctrf_course *course, ctrf_error_t *error);

/* Fills the readout's terms with the frequent pairs. */
ctrf_status_t ctrf_fit_pairs(ctrf_fit *fit, ctrf_error_t *error);

ctrf_status_t ctrf_fit_readout(ctrf_fit *fit, ctrf_error_t *error);

/* Sets the model's mean effects and its warning. */
ctrf_status_t ctrf_fit_review(ctrf_fit *fit, ctrf_error_t *error);

/* Fetches a document, and infers its posterior as ctrf_infer would. */
ctrf_status_t ctrf_fit_infer(ctrf_fit *fit, size_t document, size_t worker, ctrf_record *record,
                             ctrf_error_t *error);

#endif

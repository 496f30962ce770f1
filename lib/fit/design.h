/* The rows that the readout is fitted to, and the prior variance of each column.
 *
 * The columns are the model's terms; then the families, which let words that begin alike share a
 * weight; then a constant; then for each row of topic counts its K topics and their total. The last
 * two totals are praise plus blame, and praise less blame. */
#ifndef CTRF_FIT_DESIGN_H
#define CTRF_FIT_DESIGN_H

#include "fit/fit.h"

/* Sparse rows in the store, in chunks of the design's `each` documents. */
typedef CTRF_VECTOR(ctrf_place) ctrf_chunks;

/* What follows from the responses of the documents that are not held out. Variances have to be
 * found again for each fold, or its held-out score would flatter. */
typedef struct {
    size_t first, end;    /* the documents held out */
    ctrf_floats evidence; /* a row for each term and family */
    ctrf_floats variances;
    ctrf_floats stiffened;        /* in an update: those, narrowed by the earlier documents */
    ctrf_floats weights;          /* outputs by columns; they start at their prior means */
    ctrf_floats alphas;           /* outputs by documents */
    ctrf_floats factors, squares; /* of each document's ctrf_row */
} ctrf_fold;

/* The variances that the solver's steps follow. */
static inline const float *ctrf_fold_freedom(const ctrf_fold *fold) {
    return fold->stiffened.size ? fold->stiffened.at : fold->variances.at;
}

enum { CTRF_MOST_FOLDS = 5 };

typedef struct {
    ctrf_fit *fit;
    size_t each;
    size_t terms, constant, columns; /* the families lie between the first two */
    ctrf_ids families;               /* for each word */
    ctrf_chunks word_cells, topic_cells;
    float rarities[256];        /* by a term's number of documents */
    ctrf_floats term_documents; /* in this fit */
    ctrf_doubles topic_sums;

    /* The last fold holds nothing out, and gives the model. */
    size_t fold_count;
    ctrf_fold folds[CTRF_MOST_FOLDS + 1];
} ctrf_design;

void ctrf_design_free(ctrf_design *design);

/* Set `fit`, `fold_count` and the folds' documents first, and zero the rest. */
ctrf_status_t ctrf_design_build(ctrf_design *design, ctrf_error_t *error);

static inline size_t ctrf_design_outputs(const ctrf_design *design) {
    return design->fit->model->readout.outputs.size;
}

/* A problem is a fold and an output, with the fold that holds nothing out first. */
static inline const ctrf_fold *ctrf_problem_fold(const ctrf_design *design, size_t problem) {
    return &design->folds[design->fold_count - problem / ctrf_design_outputs(design)];
}

static inline float *ctrf_problem_weights(const ctrf_design *design, size_t problem) {
    return ctrf_problem_fold(design, problem)->weights.at +
           problem % ctrf_design_outputs(design) * design->columns;
}

/* After the build: brings the weights, which hold each term's lean, to the size of the scores. */
ctrf_status_t ctrf_scale_prior_means(ctrf_design *design, ctrf_error_t *error);

static inline size_t ctrf_topic_column(const ctrf_design *design, size_t row, size_t topic) {
    return design->constant + 1 + row * (design->fit->model->topics.count + 1) + topic;
}

/* The column of the family of a word's term. */
static inline size_t ctrf_family_column(const ctrf_design *design, size_t term) {
    return design->terms + 2 * design->families.at[(term - 1) / 2] + (term - 1) % 2;
}

/* One chunk, ready to read. */
typedef struct {
    size_t first, end; /* its documents */
    const uint32_t *words, *topics;
} ctrf_chunk;

/* The chunk lasts until the worker's next. Parts that are not built yet are NULL. */
ctrf_status_t ctrf_design_chunk(ctrf_design *design, size_t number, size_t worker,
                                ctrf_chunk *chunk, ctrf_error_t *error);

/* A part of a chunk is where each of its rows ends, then their cells. */
static inline ctrf_cells ctrf_chunk_cells(const ctrf_chunk *chunk, const uint32_t *part,
                                          size_t document) {
    if (!part)
        return (ctrf_cells){NULL, 0};
    size_t row = document - chunk->first, start = row ? part[row - 1] : 0;
    return (ctrf_cells){(const ctrf_cell *)(part + (chunk->end - chunk->first)) + start,
                        part[row] - start};
}

ctrf_row ctrf_design_row(const ctrf_design *design, const ctrf_fold *fold, const ctrf_chunk *chunk,
                         size_t document);

/* From fit/evidence.c: fills each fold's evidence from the word cells. */
ctrf_status_t ctrf_collect_evidence(ctrf_design *design, ctrf_error_t *error);

/* Turns a fold's evidence into the variances of terms and families, and their prior means up to a
 * factor. */
ctrf_status_t ctrf_weigh_evidence(const ctrf_design *design, ctrf_fold *fold, ctrf_error_t *error);

/* How a document's amounts and targets count as evidence. */
typedef struct {
    float weight;       /* 0 without a response */
    float tone, square; /* the mean target, with 0 for a missing one; and the mean square */
} ctrf_witness;
ctrf_witness ctrf_witness_of(const ctrf_fit *fit, size_t document);

/* A term's polarity in a fold, without the evidence of one document, which has `amount` of it. A
 * training document's praise and blame must not have seen its own rating. */
float ctrf_term_polarity(const ctrf_design *design, const ctrf_fold *fold, size_t term,
                         ctrf_witness witness, float amount);

#endif

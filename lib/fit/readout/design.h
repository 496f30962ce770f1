/* The design matrix that the readout is fitted to, and its folds.
 *
 * The columns are the model's terms; then the families, which let words that begin alike share a
 * weight; then those of each other block of the readout, beginning with the constant. */
#ifndef CTRF_FIT_READOUT_DESIGN_H
#define CTRF_FIT_READOUT_DESIGN_H

#include "fit/data/loss.h"
#include "fit/data/training_set.h"
#include "readout/blocks.h"
#include "readout/term_kinds.h"

/* Sparse rows in the store, in chunks of the design's `each` documents. */
typedef CTRF_VECTOR(ctrf_place) ctrf_chunks;

/* What follows from the responses of the documents that are not held out. Variances have to be
 * found again for each fold, or its held-out score would flatter. */
typedef struct {
    size_t first, end;      /* the documents held out */
    ctrf_floats statistics; /* a row for each term and family */
    ctrf_floats variances;
    ctrf_floats stiffened;        /* those, narrowed by earlier documents; or empty */
    ctrf_floats weights;          /* outputs by columns; they start at their prior means */
    ctrf_floats alphas;           /* outputs by documents */
    ctrf_floats factors, squares; /* of each document's ctrf_row */
} ctrf_fold;

/* The variances that the solver's steps follow. */
static inline const float *ctrf_fold_freedom(const ctrf_fold *fold) {
    return fold->stiffened.size ? fold->stiffened.at : fold->variances.at;
}

enum { CTRF_MOST_FOLDS = 5 };

/* One thread's scratch, on cache lines of its own. */
typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_bytes word_chunk, topic_chunk; /* read back from the store */
    /* While writing a chunk. */
    ctrf_explainer explainer;
    ctrf_index families;
    ctrf_cell_list cells;
    ctrf_bytes chunk;
} ctrf_design_worker;

typedef struct {
    const ctrf_training_set *set;
    const ctrf_topics *topics;
    const ctrf_readout *readout;
    const ctrf_loss *loss;
    ctrf_design_worker *workers;

    size_t each;
    size_t terms, constant, columns; /* the families lie between the first two */
    size_t first_column[CTRF_BLOCK_KINDS];
    ctrf_flags kinds;  /* of the terms */
    ctrf_ids families; /* for each word, or empty */
    size_t family_count;
    ctrf_chunks word_cells, topic_cells;
    ctrf_floats term_documents; /* in this fit */
    /* For each column from the constant on: the documents of a sample that have it, and its
     * squares. */
    ctrf_doubles topic_sums;

    /* The last fold holds nothing out, and gives the model. */
    size_t fold_count;
    ctrf_fold folds[CTRF_MOST_FOLDS + 1];
} ctrf_design;

/* A design with no folds or rows yet. */
ctrf_design ctrf_design_for(const ctrf_training_set *set, const ctrf_topics *topics,
                            const ctrf_readout *readout);
void ctrf_design_free(ctrf_design *design);

static inline size_t ctrf_design_outputs(const ctrf_design *design) {
    return design->readout->outputs.size;
}

/* A problem is a fold and an output, with the fold that holds nothing out first. */
static inline const ctrf_fold *ctrf_problem_fold(const ctrf_design *design, size_t problem) {
    return &design->folds[design->fold_count - problem / ctrf_design_outputs(design)];
}

static inline float *ctrf_problem_weights(const ctrf_design *design, size_t problem) {
    return ctrf_problem_fold(design, problem)->weights.at +
           problem % ctrf_design_outputs(design) * design->columns;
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
ctrf_status_t ctrf_design_chunk(const ctrf_design *design, size_t number, size_t worker,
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

/* Moves solved weights, outputs by columns, into the readout, whose outputs must be calibrated.
 * They are used up. */
void ctrf_design_keep(const ctrf_design *design, float *solved, ctrf_readout *readout);

#endif

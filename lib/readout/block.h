/* A score is its intercept plus the parts of some blocks. A block is linear in its weights, and is
 * the only place that knows their arithmetic: how they score and explain a document, which columns
 * a fit solves for them, and how they are saved. */
#ifndef CTRF_READOUT_BLOCK_H
#define CTRF_READOUT_BLOCK_H

#include "base/bounds.h"
#include "math/sparse.h"
#include "readout/explainer.h"
#include "readout/readout.h"

/* Columns that share one prior variance, which gives them this `length` in a typical row, beside 1
 * for the words. Below a root mean square of `least` they barely vary, and are stretched no more.
 */
typedef struct {
    size_t first, count;
    double length, least;
} ctrf_column_group;

typedef struct {
    /* Adds to outputs by K contributions. */
    ctrf_status_t (*score)(const ctrf_readout *readout, ctrf_explainer *explainer,
                           double *contributions, ctrf_error_t *error);
    /* After `score`: adds the same to tokens by outputs contributions. */
    void (*explain)(const ctrf_readout *readout, const ctrf_explainer *explainer,
                    float *contributions);
    /* What one plain occurrence of a word in a topic adds, before the document's norm; or NULL. */
    double (*word_effect)(const ctrf_readout *readout, size_t word, size_t topic, size_t output);

    void (*transfer)(ctrf_archive *archive, ctrf_readout *readout);
    /* Whether a file's weights have the right number, and can only give finite scores. */
    bool (*is_sound)(const ctrf_readout *readout);

    /* The rest serve a fit. Columns are numbered from `first`, and weights from the block's own. */
    size_t (*columns)(const ctrf_readout *readout);
    ctrf_status_t (*write_cells)(const ctrf_readout *readout, ctrf_explainer *explainer,
                                 uint32_t first, ctrf_cell_list *cells, ctrf_error_t *error);
    /* The groups in turn, then one of no columns. NULL if each column has a prior of its own. */
    ctrf_column_group (*group)(const ctrf_readout *readout, size_t number);
    /* Sizes the weights, which start at 0 or, with `old`, as they are there. `origins` gives each
     * term's number in `old`. */
    ctrf_status_t (*allocate)(ctrf_readout *readout, const ctrf_readout *old,
                              const ctrf_ids *origins, ctrf_error_t *error);
    /* From one output's solved weights to the readout's, and back. */
    void (*take_weights)(ctrf_readout *readout, size_t output, const float *solved);
    void (*give_weights)(const ctrf_readout *readout, size_t output, float *solved);
} ctrf_readout_block;

extern const ctrf_readout_block ctrf_counts_block, ctrf_polarity_block, ctrf_words_block;

/* Appends a cell for each of K counts less its centre, if there are any, and returns their total.
 * `cells` must have room. */
static inline float ctrf_push_topic_cells(ctrf_cell_list *cells, uint32_t first,
                                          const float *counts, const float *centres,
                                          size_t topics) {
    float total = 0;
    for (uint32_t k = 0; k < topics; k++) {
        cells->at[cells->size++] = (ctrf_cell){first + k, counts[k] - (centres ? centres[k] : 0)};
        total += counts[k];
    }
    return total;
}

/* Sums of weights this large, times any amounts, stay finite. */
#define CTRF_LARGEST_WEIGHT 1e20F
#define CTRF_LARGEST_TERM_SCALE 1e6F

/* The group of a count's K topics, or else of the total after them. Each topic's own weight is held
 * tighter than the one that all topics share, which more documents set. */
static inline ctrf_column_group ctrf_count_group(size_t first, size_t topics, bool total) {
    const double BY_TOPIC_LENGTH = 0.05, TOTAL_LENGTH = 0.15, LEAST_SPREAD = 0.003;
    return total ? (ctrf_column_group){first + topics, 1, TOTAL_LENGTH, LEAST_SPREAD}
                 : (ctrf_column_group){first, topics, BY_TOPIC_LENGTH, LEAST_SPREAD};
}

/* Sizes a table with `width` values for each term, as a block's `allocate` does. */
ctrf_status_t ctrf_allocate_term_rows(ctrf_floats *rows, size_t terms, size_t width,
                                      const ctrf_floats *old, const ctrf_ids *origins,
                                      ctrf_error_t *error);

#endif

/* A model's outputs, the weights that score them, and the way from a score to a prediction.
 * readout/block.h describes the score. */
#ifndef CTRF_READOUT_READOUT_H
#define CTRF_READOUT_READOUT_H

#include "readout/terms.h"

enum { CTRF_LINK_POINTS = 5 };
enum { CTRF_INTERVAL_BINS = 8, CTRF_QUANTILES = 201 };

/* The "fitted scale" is the user's, or its logarithm. */
typedef struct {
    double mean, deviation; /* of the response on the fitted scale; or a class's share, and 0 */
    double low, high;       /* the response's range, on the user's scale */
    double intercept;
    double slope, shift; /* a score is slope * the solver's score + shift */
    /* A bounded link is the Bernstein polynomial of logistic(score) with these rising points. */
    double link[CTRF_LINK_POINTS];
} ctrf_output;

/* Held-out errors on the fitted scale, for the scores from `least_score` up to the next bin's. */
typedef struct {
    float least_score;
    float quantiles[CTRF_QUANTILES];
} ctrf_error_bin;

/* These numbers are saved, as bits. */
enum { CTRF_BLOCK_COUNTS, CTRF_BLOCK_POLARITY, CTRF_BLOCK_WORDS, CTRF_BLOCK_KINDS };

/* A row of the word weights is a term's scale, then its weight in each output. */
enum { CTRF_TERM_SCALE, CTRF_TERM_WEIGHTS };

typedef struct {
    int32_t task;
    uint8_t log_response, bounded;
    ctrf_strings names;
    CTRF_VECTOR(ctrf_output) outputs;
    CTRF_VECTOR(ctrf_error_bin) bins; /* CTRF_INTERVAL_BINS for each response */

    ctrf_terms terms;
    uint32_t blocks; /* a bit for each that is present */
    struct {
        uint32_t features;   /* all the model's, or only the first */
        ctrf_floats weights; /* outputs by those by K */
    } counts;
    struct {
        ctrf_floats of_terms;
        ctrf_floats weights; /* outputs by praise and blame by K */
    } polarity;
    ctrf_floats word_rows;

    /* Borrowed from the rest of the model. */
    const ctrf_vocabulary *vocabulary;
    size_t topics;
    const float *mean_shares;
} ctrf_readout;

void ctrf_readout_free(ctrf_readout *readout);

/* All but the blocks. */
void ctrf_readout_transfer(ctrf_archive *archive, ctrf_readout *readout);

static inline bool ctrf_readout_has(const ctrf_readout *readout, size_t block) {
    return readout->blocks >> block & 1;
}

static inline bool ctrf_readout_reads_terms(const ctrf_readout *readout) {
    return ctrf_readout_has(readout, CTRF_BLOCK_POLARITY) ||
           ctrf_readout_has(readout, CTRF_BLOCK_WORDS);
}

static inline size_t ctrf_term_width(const ctrf_readout *readout) {
    return CTRF_TERM_WEIGHTS + readout->outputs.size;
}

static inline float *ctrf_term_row(const ctrf_readout *readout, size_t term) {
    return readout->word_rows.at + term * ctrf_term_width(readout);
}

/* A document's response on the fitted scale; NaN if it has none, or one in the list `missing`. */
ctrf_status_t ctrf_readout_response(const ctrf_readout *readout, const char *missing, size_t output,
                                    const ctrf_corpus_t *corpus, size_t document, double *value,
                                    ctrf_error_t *error);

/* The same of a response as given. */
ctrf_status_t ctrf_to_fitted_scale(bool log_response, const char *name, double *value,
                                   ctrf_error_t *error);

/* The output of a document's label, or CTRF_NONE. */
uint32_t ctrf_readout_class(const ctrf_readout *readout, const ctrf_corpus_t *corpus,
                            size_t document);

/* The class of most training documents. */
size_t ctrf_readout_commonest(const ctrf_readout *readout);

/* The ends of a response's range, on the fitted scale. */
void ctrf_readout_range(const ctrf_readout *readout, size_t output, double ends[2]);

/* The weights of a link's points at a score. */
void ctrf_link_basis(double score, double basis[CTRF_LINK_POINTS]);

/* The response on the fitted scale, and from there on the user's. */
double ctrf_readout_link(const ctrf_readout *readout, size_t output, double score);
double ctrf_readout_to_user(const ctrf_readout *readout, size_t output, double fitted);

/* From one output's K contributions: writes its K effects, and returns its score. */
double ctrf_sum_contributions(const ctrf_readout *readout, size_t output,
                              const double *contributions, double *effects);

/* The ends, on the user's scale, of the interval that covers a share `level` of responses. */
void ctrf_readout_interval(const ctrf_readout *readout, size_t output, double score, double level,
                           double ends[2]);

/* Returns the most probable class. */
uint32_t ctrf_softmax(const double *scores, size_t count, double *probabilities);

#endif

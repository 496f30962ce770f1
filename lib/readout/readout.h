/* From a document's topics and terms to scores, and from scores to predictions.
 *
 *   score = intercept + sum over rows and topics of topic_weights * counts
 *                     + sum over terms of weight * amount / |scale * amount|
 *
 * The rows of counts are each of the model's features by topic (row 0 is the topic shares), then,
 * in place of word weights, praise and blame by topic. */
#ifndef CTRF_READOUT_READOUT_H
#define CTRF_READOUT_READOUT_H

#include "readout/terms.h"

enum { CTRF_LINK_POINTS = 5, CTRF_POLARITY_ROWS = 2 };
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

/* A term's row is its scale and its weight in each output or, without word weights, its polarity.
 */
enum { CTRF_TERM_POLARITY = 0, CTRF_TERM_SCALE = 0, CTRF_TERM_WEIGHTS };

typedef struct {
    int32_t task;
    uint8_t log_response, bounded;
    ctrf_strings names;
    CTRF_VECTOR(ctrf_output) outputs;
    CTRF_VECTOR(ctrf_error_bin) bins; /* CTRF_INTERVAL_BINS for each response */

    size_t feature_rows, rows;
    ctrf_floats topic_weights; /* outputs by rows by K */

    ctrf_terms terms;
    size_t term_width; /* 0 if the readout reads no terms */
    ctrf_floats term_rows;
    ctrf_floats term_documents; /* how many training documents had each term */
} ctrf_readout;

void ctrf_readout_free(ctrf_readout *readout);

void ctrf_readout_transfer(ctrf_archive *archive, ctrf_readout *readout);

/* Sets what follows from the task, the outputs and the settings. */
void ctrf_readout_shape(ctrf_readout *readout, const ctrf_settings *settings, size_t features);

/* Gives zeros to the terms that have no row yet. */
ctrf_status_t ctrf_readout_pad_terms(ctrf_readout *readout, ctrf_error_t *error);

static inline bool ctrf_readout_has_polarity(const ctrf_readout *readout) {
    return readout->rows > readout->feature_rows;
}

static inline bool ctrf_readout_has_word_weights(const ctrf_readout *readout) {
    return readout->term_width > CTRF_TERM_WEIGHTS;
}

/* A document's response on the fitted scale, or NaN. */
ctrf_status_t ctrf_readout_response(const ctrf_readout *readout, size_t output,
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

/* The ends, on the user's scale, of the interval that covers a share `level` of responses. */
void ctrf_readout_interval(const ctrf_readout *readout, size_t output, double score, double level,
                           double ends[2]);

/* Returns the most probable class. */
uint32_t ctrf_softmax(const double *scores, size_t count, double *probabilities);

#endif

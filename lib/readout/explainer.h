/* What the readout's blocks see of one document, and the scratch that they share. */
#ifndef CTRF_READOUT_EXPLAINER_H
#define CTRF_READOUT_EXPLAINER_H

#include "readout/terms.h"

/* A document's topics as inference left them, in rows of `stride`. */
typedef struct {
    const ctrf_kernel *kernel;
    size_t stride, topic_words;
    const float *shares;
    const float *set_counts; /* row 2s has the expected tokens of set s */
    const float *marginals;
    const uint32_t *node_of; /* each site's row of marginals */
} ctrf_topic_view;

/* Sums over the terms that are split by topic, such as each output's word weights. */
typedef struct {
    size_t count;
    ctrf_floats rates;  /* for each channel: what one unit of emphasis of each term found adds */
    ctrf_floats owned;  /* one channel, summed over each site's tokens */
    ctrf_floats topics; /* a row for each channel */
} ctrf_channels;

/* Reusable. All zeros is empty. */
typedef struct {
    const ctrf_record *record;
    ctrf_topic_view view;
    ctrf_reading reading;
    /* For each token, the site whose topics it takes: the nearest in its sentence. The number after
     * the last site stands for the whole document. */
    ctrf_ids owners;

    ctrf_floats feature_counts; /* a row for each of the record's features */
    ctrf_floats polarities;     /* of each term found */
    ctrf_channels polarity, words;
} ctrf_explainer;

void ctrf_explainer_free(ctrf_explainer *explainer);

ctrf_status_t ctrf_explainer_find_owners(ctrf_explainer *explainer, const ctrf_record *record,
                                         size_t topic_words, ctrf_error_t *error);

/* Finds the terms and owners of the explainer's record. */
ctrf_status_t ctrf_explainer_read(ctrf_explainer *explainer, const ctrf_terms *terms,
                                  ctrf_error_t *error);

/* A row: the topic posterior that a token takes. */
static inline const float *ctrf_token_topics(const ctrf_explainer *explainer, size_t token) {
    const ctrf_topic_view *view = &explainer->view;
    uint32_t owner = explainer->owners.at[token];
    return owner < explainer->record->count.sites
               ? view->marginals + view->node_of[owner] * view->stride
               : view->shares;
}

/* Zeroes the rates of `count` channels. Once they are set, the second call fills `topics`. */
ctrf_status_t ctrf_channels_open(ctrf_channels *channels, const ctrf_explainer *explainer,
                                 size_t count, ctrf_error_t *error);
ctrf_status_t ctrf_channels_split(ctrf_channels *channels, const ctrf_explainer *explainer,
                                  ctrf_error_t *error);

/* What the pair that ends with a token adds to a channel. */
static inline float ctrf_pair_amount(const ctrf_channels *channels, const ctrf_reading *reading,
                                     size_t token, size_t channel) {
    return reading->emphases.at[token] *
           channels->rates.at[channel * reading->found.size + reading->pairs.at[token]];
}

/* The same of that pair and the token's own word together. */
static inline float ctrf_token_amount(const ctrf_channels *channels, const ctrf_reading *reading,
                                      size_t token, size_t channel) {
    const float *rates = channels->rates.at + channel * reading->found.size;
    return reading->emphases.at[token] *
           (rates[reading->words.at[token]] + rates[reading->pairs.at[token]]);
}

static inline double ctrf_weigh(const float *weights, const float *counts, size_t topics) {
    double sum = 0;
    for (size_t k = 0; k < topics; k++)
        sum += (double)weights[k] * counts[k];
    return sum;
}

static inline void ctrf_add_products(double *sums, const float *weights, const float *counts,
                                     size_t topics) {
    for (size_t k = 0; k < topics; k++)
        sums[k] += (double)weights[k] * counts[k];
}

#endif

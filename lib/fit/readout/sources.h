/* Other weights for the design's terms than the solver's own, each known only up to a factor:
 * the lexicon's, those that word vectors suggest, and a prior model's. */
#ifndef CTRF_FIT_READOUT_SOURCES_H
#define CTRF_FIT_READOUT_SOURCES_H

#include "fit/readout/design.h"
#include "fit/readout/priors.h"

enum { CTRF_MOST_SOURCES = 3 };

/* Fixed weights need little proof. Fitted ones differ from fold to fold, and need more. */
#define CTRF_FIXED_SOURCE_Z 1.5
#define CTRF_FITTED_SOURCE_Z 3.0

/* The weights of the first `terms` terms. A stride is 0 where all folds, or outputs, share them. */
typedef struct {
    const char *figure; /* the name under which its part in the score is reported */
    double least_z;     /* it is used if its factor is this many standard errors from 0 */
    ctrf_floats weights;
    size_t terms, fold_stride, output_stride;
} ctrf_weight_source;

/* All zeros is empty. */
typedef struct {
    ctrf_weight_source at[CTRF_MOST_SOURCES];
    size_t count;
} ctrf_sources;

void ctrf_sources_free(ctrf_sources *sources);

static inline float *ctrf_source_weights(const ctrf_weight_source *source, size_t fold,
                                         size_t output) {
    return source->weights.at + fold * source->fold_stride + output * source->output_stride;
}

/* Call it once the rows are written, while the folds' weights still hold their prior means. It
 * gives a variance to each word that has a source's weight, so that the word counts in the norm. */
ctrf_status_t ctrf_find_sources(ctrf_design *design, const ctrf_priors *priors,
                                ctrf_sources *sources, ctrf_error_t *error);

#endif

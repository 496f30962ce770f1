/* Word weights from word vectors: a ridge regression of the words' polarities on their vectors,
 * which lets a word borrow from words of like meaning. It suits any response. */
#ifndef CTRF_FIT_READOUT_VECTOR_SOURCE_H
#define CTRF_FIT_READOUT_VECTOR_SOURCE_H

#include "fit/readout/sources.h"

/* Each fold's weights come from its own polarities, so its held-out score stays honest. */
ctrf_status_t ctrf_vector_source(const ctrf_design *design, ctrf_weight_source *source,
                                 ctrf_error_t *error);

#endif

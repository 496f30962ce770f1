/* Where the free topics start, and what holds them there: each word's chance of each. Left to
 * itself, EM on a few thousand reviews wanders to a different optimum from every start. */
#ifndef CTRF_FIT_TOPICS_FREE_TOPICS_H
#define CTRF_FIT_TOPICS_FREE_TOPICS_H

#include "fit/topics/vectors.h"

typedef struct {
    const ctrf_word_vectors *vectors;
    const ctrf_sentence_sample *sample;
    const float *free_parts; /* for each word, what named topics leave of it; or NULL */
    const ctrf_kernel *kernel;
    ctrf_pool *pool;
} ctrf_free_topic_sources;

/* For topics `first` up to `count`: writes their stabilities, and their columns of `chances`, which
 * is words by `count`. Words without a vector are left as they are. */
ctrf_status_t ctrf_place_free_topics(const ctrf_free_topic_sources *sources, size_t first,
                                     size_t count, float *chances, float *stabilities,
                                     ctrf_error_t *error);

#endif

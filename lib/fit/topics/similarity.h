/* How like each word is to each named topic's seeds, by the word vectors. */
#ifndef CTRF_FIT_TOPICS_SIMILARITY_H
#define CTRF_FIT_TOPICS_SIMILARITY_H

#include "fit/topics/vectors.h"

/* A point that a named topic is tied to: a seed, or a frequent word near the seeds. */
typedef struct {
    uint32_t name;
    float weight; /* 1 for a seed */
} ctrf_anchor;

/* All zeros is empty. */
typedef struct {
    size_t names;
    CTRF_VECTOR(ctrf_anchor) list;
    ctrf_floats rows; /* a unit vector, or zeros, for each */
} ctrf_anchors;

void ctrf_anchors_free(ctrf_anchors *anchors);
ctrf_status_t ctrf_anchors_add(ctrf_anchors *anchors, ctrf_anchor anchor, const float *row,
                               size_t width, ctrf_error_t *error);

/* Adds each name's nearest frequent words to the seeds, so that a lone name gets company. */
ctrf_status_t ctrf_anchors_widen(ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                 ctrf_error_t *error);

/* These fill `cosines`, which is the vectors' words by the names. */

/* The greatest cosine to one of the name's anchors, times that anchor's weight. */
ctrf_status_t ctrf_nearest_cosines(const ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                   ctrf_pool *pool, float *cosines, ctrf_error_t *error);

/* The cosine to the centre of the name's anchors, with the covariance of the sentences' vectors as
 * the inner product. That keeps what tells sentences apart, so any dish is close to "food". */
ctrf_status_t ctrf_broad_cosines(const ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                 const ctrf_sentence_sample *sample,
                                 const ctrf_vocabulary *vocabulary, ctrf_pool *pool, float *cosines,
                                 ctrf_error_t *error);

#endif

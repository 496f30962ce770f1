/* From seeds to every word's membership of each named topic. Its log odds are
 *
 *     BASE + NEAREST nearest + BROAD broad + CONTEXT context - CROWDING crowding
 *
 * with the two cosines of similarity.h; `context`, the topic's share of the other words in the
 * word's sentences; and `crowding`, the nearest cosine that many words reach, which takes out how
 * densely the vectors lie round these seeds. */
#ifndef CTRF_FIT_TOPICS_MEMBERSHIPS_H
#define CTRF_FIT_TOPICS_MEMBERSHIPS_H

#include "fit/topics/similarity.h"

/* For a word without a vector. */
#define CTRF_LOWEST_LOG_ODDS (-8.0F)

/* `anchors` holds the seeds, and is widened. Fills the vectors' words by the names. */
ctrf_status_t ctrf_membership_log_odds(ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                       const ctrf_sentence_sample *sample,
                                       const ctrf_vocabulary *vocabulary, ctrf_pool *pool,
                                       float *log_odds, ctrf_error_t *error);

#endif

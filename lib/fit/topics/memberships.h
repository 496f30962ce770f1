/* From seeds to every word's membership of each named topic. Its log odds are a weighted sum of how
 * like the seeds the word is, and how much the words around it speak of the topic. The company is
 * asked once, and the estimate is not iterated: a topic that follows its own words drifts. */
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

void ctrf_log_odds_to_memberships(float *values, size_t count);

#endif

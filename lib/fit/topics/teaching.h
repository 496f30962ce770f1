/* Corrects the memberships by labelled sentences.
 *
 * A word's log odds for a name gain u . x, where x holds the word's vector, its memberships by the
 * seeds, and 1. The weights u, a row for each name, minimise half their squares plus two losses on
 * each example, both of the mention odds of model/named.h: a logistic loss for each name, and a
 * softmax loss over the names. */
#ifndef CTRF_FIT_TOPICS_TEACHING_H
#define CTRF_FIT_TOPICS_TEACHING_H

#include "fit/topics/labelled.h"
#include "fit/topics/vectors.h"

/* `log_odds` is the topic words by the names. */
ctrf_status_t ctrf_teach(const ctrf_labelled *examples, const ctrf_word_vectors *vectors,
                         ctrf_pool *pool, float *log_odds, ctrf_error_t *error);

#endif

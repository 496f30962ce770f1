/* Corrects the memberships by labelled sentences.
 *
 * A word's log odds for a name gain u . x, where x holds the word's vector, its memberships by the
 * seeds, and 1. The weights u, a row for each name, minimise half their squares plus two losses on
 * each example, both of the mention odds of model/named.h: a logistic loss for each name, and a
 * softmax loss over the names. */
#ifndef CTRF_FIT_TOPICS_TEACHING_H
#define CTRF_FIT_TOPICS_TEACHING_H

#include "fit/data/training_set.h"
#include "fit/topics/vectors.h"

/* `log_odds` is the topic words by `names`. */
ctrf_status_t ctrf_teach(const ctrf_training_set *set, const ctrf_examples *examples,
                         const ctrf_strings *names, const ctrf_word_vectors *vectors,
                         float *log_odds, ctrf_bytes *warning, ctrf_error_t *error);

#endif

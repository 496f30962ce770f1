/* The stage that turns seeds, and any examples, into named topics. */
#ifndef CTRF_FIT_TOPICS_NAMING_H
#define CTRF_FIT_TOPICS_NAMING_H

#include "fit/data/training_set.h"
#include "fit/topics/vectors.h"
#include "model/model.h"

typedef struct {
    const ctrf_seeds *seeds;
    const ctrf_ids *uses; /* of each seed, from ctrf_count_seeds */
    const ctrf_examples *examples;
    const ctrf_sentence_sample *sample;
    const ctrf_word_vectors *vectors;
    const ctrf_model_t *start; /* whose topics the names go to, or NULL */
    bool inherits; /* the words that `start` knows keep their memberships, so it has these names */
} ctrf_naming;

/* Counts each seed's uses on all ranks, and adds the phrases' to the vocabulary's frequencies,
 * since the scan knows only single tokens. */
ctrf_status_t ctrf_count_seeds(const ctrf_training_set *set, const ctrf_seeds *seeds,
                               ctrf_vocabulary *vocabulary, ctrf_ids *uses, ctrf_error_t *error);

ctrf_status_t ctrf_name_topics(const ctrf_training_set *set, const ctrf_naming *naming,
                               ctrf_named_topics *named, ctrf_bytes *warning, ctrf_error_t *error);

#endif

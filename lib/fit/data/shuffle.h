/* The order in which a fit keeps its documents: random, so that any stretch is a fair sample, but
 * with twins side by side, so that none is held out while the other is trained on. */
#ifndef CTRF_FIT_DATA_SHUFFLE_H
#define CTRF_FIT_DATA_SHUFFLE_H

#include "fit/data/training_set.h"

typedef struct {
    uint64_t key;
    size_t document;
} ctrf_shuffle_key;

/* Documents draw the same key if they are in one group, or have the same topic words. */
ctrf_shuffle_key ctrf_draw_key(const ctrf_training_set *set, const ctrf_site *sites, size_t count,
                               uint64_t group, size_t number);

/* Sorts `keys`, one for each document, and puts the documents into that order. */
ctrf_status_t ctrf_shuffle(ctrf_training_set *set, ctrf_shuffle_key *keys, ctrf_error_t *error);

#endif

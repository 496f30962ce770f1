/* The order in which a fit keeps its documents: random, so that any stretch is a fair sample, but
 * with copies side by side, so that none is held out while its twin is trained on. */
#ifndef CTRF_FIT_DATA_SHUFFLE_H
#define CTRF_FIT_DATA_SHUFFLE_H

#include "fit/data/training_set.h"

typedef struct {
    uint64_t key;
    size_t document;
} ctrf_shuffle_key;

/* Copies draw the same key. */
ctrf_shuffle_key ctrf_draw_key(const ctrf_training_set *set, const ctrf_site *sites, size_t count,
                               size_t number);

/* Sorts `keys`, one for each document, and puts the documents into that order. */
ctrf_status_t ctrf_shuffle(ctrf_training_set *set, ctrf_shuffle_key *keys, ctrf_error_t *error);

#endif

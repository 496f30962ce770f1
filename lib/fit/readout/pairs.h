/* Finding the frequent pairs of stems. Each pair belongs to one of many shards, which are counted
 * side by side and are small enough for the cache. */
#ifndef CTRF_FIT_READOUT_PAIRS_H
#define CTRF_FIT_READOUT_PAIRS_H

#include "fit/data/training_set.h"
#include "readout/readout.h"

/* The most pairs that the readout may have. */
size_t ctrf_room_for_pairs(const ctrf_training_set *set, const ctrf_readout *readout);

/* Adds to the readout's terms the frequent pairs that they lack. */
ctrf_status_t ctrf_add_pairs(const ctrf_training_set *set, ctrf_readout *readout,
                             ctrf_error_t *error);

#endif

/* The option "seed_words", parsed. */
#ifndef CTRF_MODEL_SEEDS_H
#define CTRF_MODEL_SEEDS_H

#include "base/options.h"
#include "base/strings.h"

/* All zeros is empty. */
typedef struct {
    ctrf_strings names; /* of the first topics */
    ctrf_strings words;
    ctrf_ids topics; /* each word's */
} ctrf_seeds;

ctrf_status_t ctrf_seeds_parse(ctrf_seeds *seeds, const ctrf_settings *settings,
                               ctrf_error_t *error);
void ctrf_seeds_free(ctrf_seeds *seeds);

#endif

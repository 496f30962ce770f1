/* The option "seed_words", parsed. A seed is a word or a phrase. */
#ifndef CTRF_MODEL_SEEDS_H
#define CTRF_MODEL_SEEDS_H

#include "base/options.h"
#include "corpus/record.h"

/* All zeros is empty. */
typedef struct {
    ctrf_strings names;
    ctrf_flags alone;     /* for each name: whether it is its own seed */
    ctrf_strings words;   /* each seed in the normal form, which is also its topic word */
    ctrf_ids topics;      /* the number of each seed's name */
    ctrf_strings phrases; /* the tokens, joined by spaces, of each seed that has several */
    ctrf_ids phrase_seeds;
    ctrf_strings parts; /* those tokens one by one */
} ctrf_seeds;

ctrf_status_t ctrf_seeds_parse(ctrf_seeds *seeds, const ctrf_settings *settings,
                               ctrf_error_t *error);
void ctrf_seeds_free(ctrf_seeds *seeds);

/* Makes the vocabulary read each phrase as its seed's topic word. */
ctrf_status_t ctrf_seeds_open_phrases(const ctrf_seeds *seeds, ctrf_vocabulary *vocabulary,
                                      ctrf_error_t *error);

#endif

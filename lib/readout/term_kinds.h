/* Which terms are made of marks or stop words. */
#ifndef CTRF_READOUT_TERM_KINDS_H
#define CTRF_READOUT_TERM_KINDS_H

#include "readout/terms.h"

enum {
    CTRF_TERM_MARK = 1,  /* has punctuation, the edge of a sentence or an unknown word */
    CTRF_TERM_PAUSE = 2, /* has a comma or the like, which only shows a writer's habits */
    CTRF_TERM_STOP = 4,  /* has nothing but stop words and numbers */
    CTRF_TERM_DENIED = 8
};

/* Writes those bits for each term. */
ctrf_status_t ctrf_classify_terms(const ctrf_terms *terms, const ctrf_vocabulary *vocabulary,
                                  const ctrf_pipeline *pipeline, ctrf_flags *kinds,
                                  ctrf_error_t *error);

/* The key of a term that is a pair. */
static inline uint64_t ctrf_pair_key(const ctrf_terms *terms, size_t term) {
    return terms->pairs.keys.at[term - ctrf_first_pair_term(terms)];
}

#endif

/* The examples in the model's numbers. */
#ifndef CTRF_FIT_TOPICS_LABELLED_H
#define CTRF_FIT_TOPICS_LABELLED_H

#include "base/best.h"
#include "fit/data/training_set.h"

/* All zeros is empty. */
typedef struct {
    size_t names;
    ctrf_ids words;    /* the distinct topic words of the examples */
    ctrf_ids uses;     /* each example's words, as places in `words` */
    ctrf_ids ends;     /* of each example in `uses` */
    ctrf_flags labels; /* examples by names */
    ctrf_ids counts;   /* for each name, its examples */
} ctrf_labelled;

void ctrf_labelled_free(ctrf_labelled *labelled);

/* Keeps the first `words` topic words. Warns of labels that are not among `names`. */
ctrf_status_t ctrf_labelled_read(ctrf_labelled *labelled, const ctrf_training_set *set,
                                 const ctrf_examples *examples, const ctrf_strings *names,
                                 size_t words, ctrf_bytes *warning, ctrf_error_t *error);

/* Offers `best` the places in `words` of those that set a name's examples apart from the rest. */
ctrf_status_t ctrf_labelled_keywords(const ctrf_labelled *labelled, size_t name, ctrf_best *best,
                                     ctrf_error_t *error);

static inline size_t ctrf_labelled_start(const ctrf_labelled *labelled, size_t example) {
    return example ? labelled->ends.at[example - 1] : 0;
}

#endif

/* Labelled sentences that teach the named topics. Options hold them; a model never does. */
#ifndef CTRF_BASE_EXAMPLES_H
#define CTRF_BASE_EXAMPLES_H

#include "base/strings.h"

/* Where an example's text and labels end. */
typedef struct {
    size_t text, labels;
} ctrf_example_end;

/* All zeros is empty. */
typedef struct {
    ctrf_strings names; /* of the topics, in the order of their first use */
    ctrf_bytes texts;
    ctrf_ids labels; /* numbers of names */
    CTRF_VECTOR(ctrf_example_end) ends;
} ctrf_examples;

void ctrf_examples_free(ctrf_examples *examples);

static inline ctrf_example_end ctrf_example_start(const ctrf_examples *examples, size_t example) {
    return example ? examples->ends.at[example - 1] : (ctrf_example_end){0};
}

uint64_t ctrf_examples_digest(const ctrf_examples *examples);

/* Sets the option "seed_words" of `options` to the examples' names. */
ctrf_status_t ctrf_examples_name_topics(const ctrf_examples *examples, ctrf_options_t *options,
                                        ctrf_error_t *error);

#endif
